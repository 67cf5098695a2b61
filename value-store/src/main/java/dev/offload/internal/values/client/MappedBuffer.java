package dev.offload.internal.values.client;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockReader;
import dev.offload.internal.values.blocks.BlockWriter;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.view.RevocableMapping;
import dev.offload.internal.values.view.ViewMapper;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that is written where it will stay. */
final class MappedBuffer implements ValueBuffer {
    private final Ticket ticket;
    private final BlockFiles files;
    private final List<Extent> extents;
    private final long length;
    private final RevocableMapping mapping;
    private final WeakReference<ByteBuffer> lent;
    private @Nullable ByteBuffer bytes;

    MappedBuffer(Ticket ticket, BlockFiles files, ViewMapper mapper, byte[] header, int bytes) {
        this.ticket = ticket;
        this.files = files;
        length = (long) header.length + bytes;
        try (BlockWriter writer = new BlockWriter(files, ticket)) {
            extents = writer.reserve(length);
        }
        mapping = mapper.mapForWriting(extents, header, bytes);
        this.bytes = mapping.alias();
        lent = new WeakReference<>(this.bytes);
    }

    @Override
    public ByteBuffer bytes() {
        return requireNonNull(bytes);
    }

    @Override
    public WeakReference<?> weaken() {
        bytes = null;
        return lent;
    }

    @Override
    public ValueRef seal() {
        ticket.checkOpen();
        // First, so that no stray thread of the task can change what has been checksummed.
        mapping.revoke();
        int[] crcs = new int[Blocks.toHold(length)];
        try (BlockReader reader =
                new BlockReader(files, requireNonNull(files.mappings()).writable(), extents, length)) {
            Arrays.setAll(crcs, i -> Blocks.crcOf(reader.next()));
            return ticket.seal(length, crcs);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        mapping.revoke();
        ticket.end();
    }
}
