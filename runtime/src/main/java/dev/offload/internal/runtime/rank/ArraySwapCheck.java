package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.code.ArraySwaps;
import dev.offload.internal.runtime.code.Fingerprint;
import java.lang.reflect.Array;

/**
 * Notices a registered array that its member swaps with another, and does not register again. Every second checkpoint
 * would then be stale. It takes two signs: the array changes in every second iteration only, and the code has a swap.
 */
final class ArraySwapCheck {
    private static final int ITERATIONS_WATCHED = 8;
    private static final int PIECES = 64;
    private static final int PIECE_LENGTH = 64;

    private final String name;
    private final Object array;
    /** For each iteration so far, whether it changed the array. */
    private final StringBuilder changes = new StringBuilder();

    private boolean begun;
    private long last;

    ArraySwapCheck(String name, Object array) {
        this.name = name;
        this.array = array;
    }

    /** Returns whether it wants to see another iteration. */
    boolean onIteration() {
        long now = Fingerprint.ofArray(sample());
        if (begun) {
            changes.append(now == last ? '-' : 'x');
        }
        begun = true;
        last = now;
        boolean alternates = changes.indexOf("x-x") >= 0;
        if (alternates && ArraySwaps.maySwap(name)) {
            throw new IllegalStateException("the gang swaps the array that it registered as '" + name
                    + "' with another, so a checkpoint would have the wrong one. Use registerPair and its swap(), or"
                    + " register the name again after each swap.");
        }
        return !alternates && changes.indexOf("xx") < 0 && changes.length() < ITERATIONS_WATCHED;
    }

    /** Evenly spaced pieces, so that a large array costs no more than a small one. */
    private Object sample() {
        int length = Array.getLength(array);
        if (length <= PIECES * PIECE_LENGTH) {
            return array;
        }
        Object sample = Array.newInstance(array.getClass().getComponentType(), PIECES * PIECE_LENGTH);
        for (int piece = 0; piece < PIECES; piece++) {
            int from = (int) ((long) piece * (length - PIECE_LENGTH) / (PIECES - 1));
            System.arraycopy(array, from, sample, piece * PIECE_LENGTH, PIECE_LENGTH);
        }
        return sample;
    }
}
