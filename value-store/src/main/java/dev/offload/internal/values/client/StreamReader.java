package dev.offload.internal.values.client;

import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueReader;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockReader;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;

/** Copies from a value's blocks into the caller's arrays. */
final class StreamReader extends ValueReader {
    private final Ticket ticket;
    private final BlockReader blocks;
    private ByteBuffer current = ByteBuffer.allocate(0);
    private long remaining;

    /** The range begins {@code lead} bytes into the extents. */
    StreamReader(Ticket ticket, BlockFiles files, List<Extent> extents, int lead, long length) {
        this.ticket = ticket;
        remaining = lead + length;
        blocks = new BlockReader(files, extents, remaining);
        pass(lead);
    }

    @Override
    public long remaining() {
        return remaining;
    }

    @Override
    public int read() {
        if (remaining == 0) {
            return -1;
        }
        int oneByte = Byte.toUnsignedInt(block().get());
        remaining--;
        return oneByte;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        int count = (int) Math.min(length, remaining());
        readElements(bytes, offset, count);
        return count == 0 && length > 0 ? -1 : count;
    }

    @Override
    public void readElements(Object array, int from, int count) {
        int size = Elements.sizeOf(array, from, count);
        if ((long) count * size > remaining) {
            throw new BufferUnderflowException();
        }
        for (int done = 0; done < count; ) {
            ByteBuffer block = block();
            int fitting = Math.min(count - done, block.remaining() / size);
            if (fitting > 0) {
                Elements.get(block, array, from + done, fitting, size);
                done += fitting;
                remaining -= (long) fitting * size;
            } else {
                ByteBuffer one = Elements.bufferForOne(size);
                for (int i = 0; i < size; i++) {
                    one.put(i, (byte) read());
                }
                Elements.get(one, array, from + done++, 1, size);
            }
        }
    }

    @Override
    public long skip(long bytes) {
        long count = Math.max(0, Math.min(bytes, remaining));
        pass(count);
        return count;
    }

    @Override
    public void close() {
        blocks.close();
        ticket.end();
    }

    private void pass(long bytes) {
        ticket.checkOpen();
        for (long left = bytes; left > 0; ) {
            if (!current.hasRemaining() && left >= Blocks.BYTES) {
                left -= blocks.skip();
            } else {
                int count = (int) Math.min(left, block().remaining());
                current.position(current.position() + count);
                left -= count;
            }
        }
        remaining -= bytes;
    }

    private ByteBuffer block() {
        ticket.checkOpen();
        if (!current.hasRemaining()) {
            try {
                current = blocks.next();
            } catch (ValueException e) {
                close();
                throw e;
            }
        }
        return current;
    }
}
