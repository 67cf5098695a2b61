package dev.offload.internal.values.wire;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.core.BlockSource;
import dev.offload.internal.values.core.NotHeldException;
import dev.offload.internal.values.core.Peers;
import dev.offload.internal.values.core.PinnedSource;
import dev.offload.internal.values.core.Store;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Fetches over TCP, on connections that are kept for the next value. A request is a value and a range. The answer is a
 * flag, and if the holder has them, the blocks' CRCs and then the bare blocks.
 */
public final class SocketPeers implements Peers {
    /** Each costs a thread at its holder, and a few descriptors at both ends. */
    private static final int MOST_IDLE = 32;

    private static final int BLOCKS_PER_WRITE = 64;

    private record Idle(StoreAddress holder, Wire wire) {}

    private final Handshake handshake;
    private final long timeoutMillis;
    private final Deque<Idle> idle = new ArrayDeque<>();

    public SocketPeers(Handshake handshake, long timeoutMillis) {
        this.handshake = handshake;
        this.timeoutMillis = timeoutMillis;
    }

    /** The holder's side of one request. */
    public static void serve(Wire wire, FrameReader request, Store store) throws IOException {
        try (PinnedSource source = store.serve(request.value(), request.range())) {
            wire.send(new FrameWriter().flag(true).counts(source.crcs()));
            while (source.hasNext()) {
                wire.write(source.next(BLOCKS_PER_WRITE));
            }
        } catch (NotHeldException e) {
            wire.send(new FrameWriter().flag(false));
        }
    }

    @Override
    public BlockSource open(StoreAddress holder, ValueRef value, BlockRange range) throws IOException {
        Wire wire = takeIdle(holder);
        if (wire == null) {
            wire = handshake.connect(holder, timeoutMillis);
            Welcome.ask(wire, FrameWriter.of(Role.PEER));
        }
        FrameReader answer;
        try {
            wire.send(new FrameWriter().value(value).range(range));
            answer = wire.receive();
        } catch (IOException e) {
            wire.close();
            throw e;
        }
        if (!answer.flag()) {
            keep(new Idle(holder, wire));
            throw new NotHeldException();
        }
        return new Transfer(new Idle(holder, wire), answer.counts());
    }

    private synchronized @Nullable Wire takeIdle(StoreAddress holder) {
        for (Iterator<Idle> all = idle.iterator(); all.hasNext(); ) {
            Idle one = all.next();
            if (one.holder.equals(holder)) {
                all.remove();
                if (!one.wire.hasClosed()) {
                    return one.wire;
                }
                one.wire.close();
            }
        }
        return null;
    }

    private synchronized void keep(Idle connection) {
        idle.addFirst(connection);
        if (idle.size() > MOST_IDLE) {
            idle.removeLast().wire.close();
        }
    }

    private final class Transfer implements BlockSource {
        private final Idle connection;
        private final int[] crcs;
        private int received;

        Transfer(Idle connection, int[] crcs) {
            this.connection = connection;
            this.crcs = crcs;
        }

        @Override
        public int[] crcs() {
            return crcs;
        }

        @Override
        public void fill(ByteBuffer block) throws IOException {
            connection.wire.read(block);
            received++;
        }

        @Override
        public void close() {
            if (received == crcs.length) {
                keep(connection);
            } else {
                connection.wire.close();
            }
        }
    }
}
