package dev.offload.internal.values.client;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueReader;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.ValueView;
import dev.offload.internal.values.ValueWriter;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.core.StoreCalls;
import dev.offload.internal.values.view.RevocableMapping;
import dev.offload.internal.values.view.ViewMapper;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A client of a store, whether that is in this process or in another. */
public final class StoreClient implements ValueStore {
    private record View(ByteBuffer bytes, Runnable onClose) implements ValueView {
        @Override
        public void close() {
            onClose.run();
        }
    }

    private record Copy(ValueRef value, long offset, ByteBuffer bytes) {}

    private final StoreAddress address;
    private final StoreCalls calls;
    private final BlockFiles files;
    private final Supplier<Optional<ViewMapper>> mapper;

    /** Where views are copies, the many tasks that read one value share one. */
    private volatile SoftReference<@Nullable Copy> lastCopy = new SoftReference<>(null);

    private int tickets;
    private boolean closed;

    /** {@code mapper} is asked at each view. If it is empty, views are copies. */
    public StoreClient(
            StoreAddress address, StoreCalls calls, BlockFiles files, Supplier<Optional<ViewMapper>> mapper) {
        this.address = address;
        this.calls = calls;
        this.files = files;
        this.mapper = mapper;
    }

    @Override
    public StoreAddress address() {
        return address;
    }

    @Override
    public ValueWriter write() {
        return new StreamWriter(newTicket(), files);
    }

    @Override
    public ValueBuffer allocate(byte[] header, int bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("a buffer cannot have " + bytes + " bytes");
        }
        return withTicket(ticket -> mapper.get()
                .filter(any -> bytes > 0)
                .<ValueBuffer>map(views -> new MappedBuffer(ticket, files, views, header, bytes))
                .orElseGet(() -> new CopiedBuffer(bytes, header, new StreamWriter(ticket, files))));
    }

    @Override
    public ValueReader read(ValueRef value, long offset, long length, Sources sources) {
        BlockRange range = BlockRange.covering(value, offset, length);
        return withTicket(
                ticket -> new StreamReader(ticket, files, ticket.open(value, range, sources), leadOf(offset), length));
    }

    @Override
    public ValueView view(ValueRef value, long offset, int length, Sources sources) {
        BlockRange range = BlockRange.covering(value, offset, length);
        return withTicket(ticket -> {
            Optional<ViewMapper> views = length == 0 ? Optional.empty() : mapper.get();
            List<Extent> extents = ticket.open(value, range, sources);
            if (views.isEmpty()) {
                return copy(new StreamReader(ticket, files, extents, leadOf(offset), length), value, offset, length);
            }
            RevocableMapping mapping = views.get().mapForReading(extents, leadOf(offset), length);
            return new View(mapping.bytes(), () -> {
                mapping.revoke();
                ticket.end();
            });
        });
    }

    @Override
    public void discard(ValueRef value) {
        calls.discard(value.id());
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            disconnectIfDone();
        }
    }

    private ValueView copy(ValueReader reader, ValueRef value, long offset, int length) {
        try (reader) {
            Copy copy = lastCopy.get();
            if (copy == null || !copy.value.equals(value) || copy.offset != offset || copy.bytes.capacity() != length) {
                // Direct, as a mapping is, since tasks hand such buffers to native code.
                ByteBuffer bytes = ByteBuffer.allocateDirect(length);
                byte[] piece = new byte[Math.min(length, Blocks.BYTES)];
                while (bytes.hasRemaining()) {
                    bytes.put(piece, 0, reader.read(piece, 0, piece.length));
                }
                copy = new Copy(value, offset, bytes.flip());
                lastCopy = new SoftReference<>(copy);
            }
            return new View(copy.bytes.asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN), () -> {});
        }
    }

    private static int leadOf(long offset) {
        return (int) (offset % Blocks.BYTES);
    }

    private <T> T withTicket(Function<Ticket, T> use) {
        Ticket ticket = newTicket();
        try {
            return use.apply(ticket);
        } catch (RuntimeException | Error e) {
            ticket.end();
            throw e;
        }
    }

    private synchronized Ticket newTicket() {
        requireConnected();
        tickets++;
        return new Ticket(calls, this::requireConnected, this::onTicketEnded);
    }

    private synchronized void requireConnected() {
        if (closed) {
            throw new ValueException(ValueException.Kind.STORE_LOST, "the connection to " + address + " is closed");
        }
    }

    private synchronized void onTicketEnded() {
        tickets--;
        disconnectIfDone();
    }

    /** Not earlier, or the store would give away blocks that another thread still writes or reads. */
    private void disconnectIfDone() {
        if (closed && tickets == 0) {
            calls.close();
        }
    }
}
