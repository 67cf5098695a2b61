package dev.offload.internal.transport.link;

import java.nio.ByteBuffer;

/** The reading end of a ring. It never blocks, and frees space in large steps, to spare the writer's cache. */
public final class RingReader {
    private static final int RELEASE_BYTES = Ring.CAPACITY / 8;

    private final Ring ring;
    private final Runnable wakeWriter;
    private long position;
    private long released;
    private long limit;

    public RingReader(Ring ring, Runnable wakeWriter) {
        this.ring = ring;
        this.wakeWriter = wakeWriter;
    }

    public boolean has(int bytes) {
        if (limit - position < bytes) {
            limit = ring.written();
        }
        return limit - position >= bytes;
    }

    /** Reads as many of the wanted bytes as have arrived, and returns how many. */
    public int read(byte[] into, int offset, int wanted) {
        int count = has(wanted) ? wanted : (int) (limit - position);
        int beforeWrap = Ring.contiguous(position, count);
        ring.memory().get(Ring.offsetOf(position), into, offset, beforeWrap);
        if (beforeWrap < count) {
            ring.memory().get(Ring.HEADER_BYTES, into, offset + beforeWrap, count - beforeWrap);
        }
        return skip(count);
    }

    /** The same, up to the buffer's limit. */
    public int read(ByteBuffer into) {
        int count = Ring.contiguous(position, has(into.remaining()) ? into.remaining() : limit - position);
        into.put(ring.memory().slice(Ring.offsetOf(position), count));
        return skip(count);
    }

    /** Passes over as many of the wanted bytes as have arrived, and returns how many. */
    public int skip(long wanted) {
        int most = (int) Math.min(wanted, Ring.CAPACITY);
        int count = has(most) ? most : (int) (limit - position);
        position += count;
        if (position - released >= RELEASE_BYTES) {
            released = position;
            ring.setRead(position);
            if (ring.writerNeedsWaking()) {
                wakeWriter.run();
            }
        }
        return count;
    }

    public void setAsleep(boolean asleep) {
        ring.setReaderAsleep(asleep);
    }
}
