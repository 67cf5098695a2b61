package dev.offload.internal.values.process;

import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.wire.CallsCodec;
import dev.offload.internal.values.wire.FrameReader;
import dev.offload.internal.values.wire.FrameWriter;
import dev.offload.internal.values.wire.Role;
import dev.offload.internal.values.wire.Welcome;
import dev.offload.internal.values.wire.Wire;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A client's calls over the local socket. Each call in progress has a connection, so that a fetch holds up no other. */
final class RemoteCalls extends CallsCodec {
    private final StoreSpec spec;
    private final Welcome welcome;
    private final Deque<Wire> idle = new ConcurrentLinkedDeque<>();

    /** None is closed before the client is: with the last, the store would give its blocks away. */
    private final Queue<Wire> all = new ConcurrentLinkedQueue<>();

    private volatile Runnable onClose = () -> {};
    private volatile @Nullable IOException failure;

    RemoteCalls(StoreSpec spec, Wire first, Welcome welcome) {
        this.spec = spec;
        this.welcome = welcome;
        all.add(first);
        idle.add(first);
    }

    /** Ends a store that hangs, so that another can take its place. */
    static void killIfSilent(IOException failure, StoreSpec spec, String node) {
        if (failure instanceof SocketTimeoutException) {
            StoreProcesses.kill(spec.folderOn(node));
        }
    }

    void onClose(Runnable action) {
        onClose = action;
    }

    boolean hasFailed() {
        Wire wire = idle.pollFirst();
        if (wire != null) {
            if (wire.hasClosed()) {
                failure = new EOFException("the connection has closed");
            }
            idle.addFirst(wire);
        }
        return failure != null;
    }

    @Override
    protected FrameReader ask(FrameWriter call) {
        try {
            Wire wire = take();
            wire.send(call);
            while (!wire.awaitBytes()) {
                probe();
            }
            FrameReader answer = wire.receive();
            idle.addFirst(wire);
            return answer;
        } catch (IOException e) {
            fail(e);
            throw new ValueException(
                    ValueException.Kind.STORE_LOST, welcome.address() + " is lost: " + e.getMessage(), e);
        }
    }

    @Override
    protected void tell(FrameWriter call) {
        try {
            Wire wire = take();
            wire.send(call);
            idle.addFirst(wire);
        } catch (IOException e) {
            fail(e);
        }
    }

    @Override
    public void close() {
        failure = new IOException("the connection has closed");
        all.forEach(Wire::close);
        onClose.run();
    }

    private void fail(IOException cause) {
        if (failure == null) {
            failure = cause;
            killIfSilent(cause, spec, welcome.address().node());
        }
    }

    private Wire take() throws IOException {
        IOException earlier = failure;
        if (earlier != null) {
            throw earlier;
        }
        Wire wire = idle.pollFirst();
        if (wire == null) {
            wire = StoreStarter.connect(spec, welcome.address().node());
            Welcome.ask(wire, FrameWriter.of(Role.CLIENT).number(welcome.session()));
            all.add(wire);
        }
        return wire;
    }

    /** A fetch or a spill takes as long as it must, provided that the store still answers. */
    private void probe() throws IOException {
        try (Wire wire = StoreStarter.connect(spec, welcome.address().node())) {
            Welcome.ask(wire, FrameWriter.of(Role.PROBE));
        }
    }
}
