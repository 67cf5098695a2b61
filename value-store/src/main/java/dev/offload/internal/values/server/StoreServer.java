package dev.offload.internal.values.server;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.wire.CallsCodec;
import dev.offload.internal.values.wire.FrameReader;
import dev.offload.internal.values.wire.FrameWriter;
import dev.offload.internal.values.wire.Handshake;
import dev.offload.internal.values.wire.Role;
import dev.offload.internal.values.wire.SocketPeers;
import dev.offload.internal.values.wire.Welcome;
import dev.offload.internal.values.wire.Wire;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Accepts a store's connections, and serves each by its role. */
final class StoreServer {
    static final int BACKLOG = 1024;

    /** Past this many connections that have not proved the token, the oldest is dropped. */
    private static final int MOST_STRANGERS = 128;

    private static final long RETRY_NANOS = 10_000_000;

    private final Store store;
    private final StoreSpec spec;
    private final Welcome welcome;
    private final EndWatch watch;
    private final Sessions sessions;
    private final Deque<Wire> strangers = new ArrayDeque<>();

    StoreServer(Store store, StoreSpec spec, Welcome welcome, EndWatch watch) {
        this.store = store;
        this.spec = spec;
        this.welcome = welcome;
        this.watch = watch;
        sessions = new Sessions(store);
    }

    /** The local socket needs no handshake: only this user can enter its folder. */
    void listen(ServerSocketChannel socket, @Nullable Handshake handshake) {
        Daemons.start("offload-store-accept", () -> {
            while (true) {
                try {
                    Wire wire = new Wire(socket.accept(), handshake == null ? Wire.FOR_EVER : spec.timeoutMillis());
                    if (handshake != null) {
                        addStranger(wire);
                    }
                    Daemons.start("offload-store-connection", () -> serve(wire, handshake));
                } catch (IOException outOfDescriptors) {
                    LockSupport.parkNanos(RETRY_NANOS);
                }
            }
        });
    }

    private interface Service {
        void run() throws IOException;
    }

    private void serve(Wire wire, @Nullable Handshake handshake) {
        try (wire) {
            if (handshake != null) {
                try {
                    handshake.accept(wire, store.address().id());
                } finally {
                    removeStranger(wire);
                }
            }
            FrameReader hello = wire.receive();
            Service service = switch (hello.constant(Role.class)) {
                case CLIENT -> handshake != null ? () -> {} : () -> asUser(() -> serveClient(wire, hello.number()));
                case HOST -> () -> asUser(() -> serveHost(wire));
                case PEER -> () -> servePeer(wire);
                case PROBE -> () -> wire.send(welcome.toFrame(0));
            };
            service.run();
        } catch (IOException callerIsGone) {
            // That is how every connection ends.
        }
    }

    private void asUser(Service service) throws IOException {
        watch.onConnected();
        try {
            service.run();
        } finally {
            watch.onDisconnected();
        }
    }

    /** Without a deadline: a client that is only stopped may still write to its blocks, and the kernel tells of its death. */
    private void serveClient(Wire wire, long number) throws IOException {
        Sessions.Session session = sessions.join(number);
        try {
            wire.send(welcome.toFrame(session.number));
            while (true) {
                FrameWriter answer = CallsCodec.answer(wire.receive(), session.calls);
                if (answer != null) {
                    wire.send(answer);
                }
            }
        } finally {
            sessions.leave(session);
        }
    }

    private void serveHost(Wire wire) throws IOException {
        wire.send(welcome.toFrame(0));
        new HostConnection(wire, spec).serve(store);
    }

    private void servePeer(Wire wire) throws IOException {
        wire.send(welcome.toFrame(0));
        // The other store may have to spill before it can read on.
        wire.setTimeout(spec.graceMillis());
        while (true) {
            SocketPeers.serve(wire, wire.receive(), store);
        }
    }

    private synchronized void addStranger(Wire wire) {
        strangers.add(wire);
        if (strangers.size() > MOST_STRANGERS) {
            strangers.remove().close();
        }
    }

    private synchronized void removeStranger(Wire wire) {
        strangers.remove(wire);
    }
}
