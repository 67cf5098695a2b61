package dev.offload.internal.recovery.data;

/** The ids of the values that tasks make. They stay when a value is made again. All other values have negative ids. */
public final class ValueIds {
    /** The JVM's limit for a method. */
    public static final int MOST_PARAMETERS = 255;

    /** One for each parameter, and the last for the result. */
    private static final int OUTPUTS_A_TASK = MOST_PARAMETERS + 1;

    private static final int MEMBER_SHIFT = 48;

    private ValueIds() {}

    public static long ofVersion(long writer, int index) {
        return writer * OUTPUTS_A_TASK + index;
    }

    public static long ofResult(long task) {
        return ofVersion(task, OUTPUTS_A_TASK - 1);
    }

    /** One member's part of a gang's result. */
    public static long ofResult(long task, int member) {
        return ofResult(task) + ((long) member << MEMBER_SHIFT);
    }

    public static boolean isResult(long value) {
        return value > 0 && value % OUTPUTS_A_TASK == MOST_PARAMETERS;
    }

    /** Only for a positive id. */
    public static long makerOf(long value) {
        return (value & ((1L << MEMBER_SHIFT) - 1)) / OUTPUTS_A_TASK;
    }
}
