package dev.offload.internal.values.view;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;

/** Gives a view's addresses back only when no buffer can reach them, so that a stale one never meets other bytes. */
final class AddressRanges {
    /** A quarter of the kernel's usual limit on mappings. A task that only uses views may never cause a collection. */
    private static final int MOST_RANGES = 16_000;

    private static final long MOST_BYTES = 1L << 43;
    private static final Cleaner CLEANER = Cleaner.create();

    private static int ranges;
    private static long bytes;

    private AddressRanges() {}

    /** Slices and other views of a direct buffer keep it reachable. */
    static void unmapWhenUnreachable(ByteBuffer buffer, long address, long length) {
        CLEANER.register(buffer, () -> {
            Libc.munmap(address, length);
            count(-1, -length);
        });
        if (count(1, length)) {
            System.gc();
        }
    }

    @SuppressWarnings("ReachabilityFenceUsage") // The action is there only to hold the buffer.
    static void keepWhileReachable(ByteBuffer alias, ByteBuffer buffer) {
        CLEANER.register(alias, () -> Reference.reachabilityFence(buffer));
    }

    /** True if it is time for a collection. The count then starts again, in case the program holds them all. */
    private static synchronized boolean count(int moreRanges, long moreBytes) {
        ranges = Math.max(0, ranges + moreRanges);
        bytes = Math.max(0, bytes + moreBytes);
        if (ranges < MOST_RANGES && bytes < MOST_BYTES) {
            return false;
        }
        ranges = 0;
        bytes = 0;
        return true;
    }
}
