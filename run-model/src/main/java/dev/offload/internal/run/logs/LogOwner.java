package dev.offload.internal.run.logs;

/**
 * The attempt that wrote a part of a log.
 *
 * @param number 1 for its task's first attempt
 */
public record LogOwner(long task, int number) {
    /** For what a rank writes outside any attempt. */
    public static final LogOwner NOBODY = new LogOwner(0, 0);

    public boolean isNobody() {
        return task == 0;
    }
}
