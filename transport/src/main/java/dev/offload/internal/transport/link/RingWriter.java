package dev.offload.internal.transport.link;

import java.nio.ByteBuffer;

/** The writing end of a ring. It never blocks, and the reader sees nothing until it publishes. */
public final class RingWriter {
    private final Ring ring;
    private final Runnable wakeReader;
    private long position;
    private long published;
    private long limit = Ring.CAPACITY;

    public RingWriter(Ring ring, Runnable wakeReader) {
        this.ring = ring;
        this.wakeReader = wakeReader;
    }

    /** Writes as many of the bytes as fit, and returns how many. */
    public int write(byte[] bytes, int offset, int length) {
        if (limit - position < length) {
            limit = ring.read() + Ring.CAPACITY;
        }
        int count = (int) Math.min(length, limit - position);
        int beforeWrap = Ring.contiguous(position, count);
        ring.memory().put(Ring.offsetOf(position), bytes, offset, beforeWrap);
        if (beforeWrap < count) {
            ring.memory().put(Ring.HEADER_BYTES, bytes, offset + beforeWrap, count - beforeWrap);
        }
        position += count;
        return count;
    }

    /** Writes some of the buffer's bytes, if any fit. */
    public void write(ByteBuffer bytes) {
        limit = ring.read() + Ring.CAPACITY;
        int count = Ring.contiguous(position, Math.min(bytes.remaining(), limit - position));
        ring.memory().put(Ring.offsetOf(position), bytes, bytes.position(), count);
        bytes.position(bytes.position() + count);
        position += count;
    }

    public boolean hasSpace() {
        return position < ring.read() + Ring.CAPACITY;
    }

    /** For bytes that the reader may as well see when it next looks. */
    public void publishQuietly() {
        ring.setWritten(position);
    }

    public void publish() {
        if (published != position) {
            published = position;
            ring.setWritten(position);
            if (ring.readerNeedsWaking()) {
                wakeReader.run();
            }
        }
    }

    public void setAsleep(boolean asleep) {
        ring.setWriterAsleep(asleep);
    }
}
