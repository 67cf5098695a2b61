package dev.offload.internal.runtime.call;

/** Says how plain values and the results of inputs make up the arguments: an int for each, lists in prefix order. */
public final class ArgumentShape {
    public static final int PLAIN = -1;
    public static final int RESULT = -2;
    /** The call's first resident. Its others count down from here. */
    public static final int RESIDENT = -3;
    // Any other int is the size of a list, whose items follow.

    private ArgumentShape() {}
}
