package dev.offload.internal.runtime.codec.bytes;

import dev.offload.internal.recovery.Payload;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Full-size chunks for reuse. A new one has to be zeroed, and is often on pages that the kernel has yet to supply. */
public final class SpareChunks {
    private static final long MOST_BYTES =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 32);
    private static final Deque<byte[]> SPARE = new ConcurrentLinkedDeque<>();
    private static final Semaphore ROOM = new Semaphore((int) (MOST_BYTES / Payload.MAX_CHUNK_BYTES));

    private SpareChunks() {}

    /** The caller vouches that what the payload holds no longer matters to anybody. */
    public static void recycle(Payload payload) {
        if (payload.length() >= Payload.MAX_CHUNK_BYTES) {
            for (byte[] chunk : payload.chunks()) {
                if (chunk.length == Payload.MAX_CHUNK_BYTES && ROOM.tryAcquire()) {
                    SPARE.push(chunk);
                }
            }
        }
    }

    /** Its content is arbitrary. */
    static byte[] take(int length) {
        byte[] spare = length == Payload.MAX_CHUNK_BYTES ? SPARE.poll() : null;
        if (spare == null) {
            return new byte[length];
        }
        ROOM.release();
        return spare;
    }
}
