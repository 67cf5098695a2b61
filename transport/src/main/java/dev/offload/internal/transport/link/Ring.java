package dev.offload.internal.transport.link;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A stream of bytes from one writer to one reader, in memory that two processes may share. Positions count bytes from
 * the start of the stream. An end that means to sleep says so in the ring, and the other end then wakes it.
 */
public final class Ring {
    private static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    // One cache line each.
    private static final int WRITTEN = 0;
    private static final int READ = 64;
    private static final int READER_ASLEEP = 128;
    private static final int WRITER_ASLEEP = 192;
    public static final int HEADER_BYTES = 256;

    /** Big enough to keep both ends of a large transfer busy, and small enough to stay in a cache. */
    public static final int CAPACITY = 1 << 20;

    public static final int TOTAL_BYTES = HEADER_BYTES + CAPACITY;

    private final ByteBuffer memory;

    /** Uses {@link #TOTAL_BYTES} of direct memory, aligned to 8 bytes. One of its two users must {@link #clear} it. */
    public Ring(ByteBuffer memory) {
        this.memory = memory;
    }

    public static Ring allocate() {
        return new Ring(ByteBuffer.allocateDirect(TOTAL_BYTES));
    }

    public void clear() {
        memory.put(0, new byte[HEADER_BYTES]);
    }

    public ByteBuffer memory() {
        return memory;
    }

    /** Where in the memory a position of the stream lies. */
    public static int offsetOf(long position) {
        return HEADER_BYTES + (int) (position & (CAPACITY - 1));
    }

    /** How many of the wanted bytes follow a position before the ring wraps. */
    public static int contiguous(long position, long wanted) {
        return (int) Math.min(wanted, TOTAL_BYTES - offsetOf(position));
    }

    public long written() {
        return (long) LONGS.getVolatile(memory, WRITTEN);
    }

    public long read() {
        return (long) LONGS.getVolatile(memory, READ);
    }

    public void setWritten(long position) {
        LONGS.setVolatile(memory, WRITTEN, position);
    }

    public void setRead(long position) {
        LONGS.setVolatile(memory, READ, position);
    }

    /** The reader must look at {@link #written} once more after this, before it sleeps. */
    public void setReaderAsleep(boolean asleep) {
        LONGS.setVolatile(memory, READER_ASLEEP, asleep ? 1L : 0L);
    }

    /** The writer must look at {@link #read} once more after this, before it sleeps. */
    public void setWriterAsleep(boolean asleep) {
        LONGS.setVolatile(memory, WRITER_ASLEEP, asleep ? 1L : 0L);
    }

    /** True once for each sleep, so that one wake-up is sent. */
    public boolean readerNeedsWaking() {
        return takeFlag(READER_ASLEEP);
    }

    public boolean writerNeedsWaking() {
        return takeFlag(WRITER_ASLEEP);
    }

    private boolean takeFlag(int offset) {
        return (long) LONGS.getVolatile(memory, offset) != 0 && LONGS.compareAndSet(memory, offset, 1L, 0L);
    }
}
