package dev.offload.internal.values.client;

import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueWriter;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockWriter;
import java.nio.ByteBuffer;

/** Copies from the caller's arrays into a value's blocks. After a failure it is closed, so that no gap can be sealed. */
final class StreamWriter extends ValueWriter {
    private final Ticket ticket;
    private final BlockWriter blocks;

    StreamWriter(Ticket ticket, BlockFiles files) {
        this.ticket = ticket;
        blocks = new BlockWriter(files, ticket);
    }

    @Override
    public void write(int oneByte) {
        block().put((byte) oneByte);
    }

    @Override
    public void write(ByteBuffer bytes) {
        blocks.expect(bytes.remaining());
        while (bytes.hasRemaining()) {
            ByteBuffer block = block();
            int count = Math.min(block.remaining(), bytes.remaining());
            block.put(bytes.slice(bytes.position(), count));
            bytes.position(bytes.position() + count);
        }
    }

    @Override
    public void writeElements(Object array, int from, int count) {
        int size = Elements.sizeOf(array, from, count);
        blocks.expect((long) count * size);
        for (int done = 0; done < count; ) {
            ByteBuffer block = block();
            int fitting = Math.min(count - done, block.remaining() / size);
            if (fitting > 0) {
                Elements.put(block, array, from + done, fitting, size);
                done += fitting;
            } else {
                ByteBuffer one = Elements.bufferForOne(size);
                Elements.put(one, array, from + done++, 1, size);
                write(one.flip());
            }
        }
    }

    @Override
    public ValueRef seal() {
        ticket.checkOpen();
        try {
            return ticket.seal(blocks.length(), blocks.finish());
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        blocks.close();
        ticket.end();
    }

    private ByteBuffer block() {
        ticket.checkOpen();
        try {
            return blocks.block();
        } catch (ValueException e) {
            close();
            throw e;
        }
    }
}
