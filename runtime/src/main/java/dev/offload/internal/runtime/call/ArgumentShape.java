package dev.offload.internal.runtime.call;

/**
 * Says how plain values and the results of inputs make up the arguments: an int for each, lists in prefix order. It goes into
 * keys, so the numbers are fixed.
 */
public final class ArgumentShape {
    public static final int PLAIN = -1;
    public static final int RESULT = -2;
    /** The call's first resident. Its others count down from here. */
    public static final int RESIDENT = -3;
    /** An element of a list. Its index follows, and then the list: a result, a copy or another part. */
    public static final int PART = Integer.MIN_VALUE;
    /** The task's own copy of a resident, whose number among the call's residents follows. */
    public static final int COPY = Integer.MIN_VALUE + 1;
    // Any other int is the size of a list, whose items follow.

    private ArgumentShape() {}
}
