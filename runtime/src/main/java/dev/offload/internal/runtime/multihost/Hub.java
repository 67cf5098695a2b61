package dev.offload.internal.runtime.multihost;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.nodes.ThisNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.commons.io.IOUtils;

/**
 * Runs in host 0, and every host connects to it. It hands out the turns to spawn, holds the barriers, and tells all
 * when one is lost. It is plain TCP, so it works while MPI is lent, or stuck.
 */
final class Hub {
    private static final int GREETING_MILLIS = 2_000;

    private final ServerSocket server;
    private final HubAddress address;
    private final int count;
    private final Map<Integer, HubSocket> sockets = new TreeMap<>(Comparator.reverseOrder());
    private final Map<Integer, Arrival> arrived = new TreeMap<>();
    /** Each host's request, in the order of asking. The first has the turn. */
    private final Map<Integer, Integer> wantTurn = new LinkedHashMap<>();

    private boolean over;

    Hub(int count, boolean oneNode) throws IOException {
        this.count = count;
        InetAddress loopback = InetAddress.getLoopbackAddress();
        server = new ServerSocket(0, count, oneNode ? loopback : null);
        address = new HubAddress(
                oneNode ? loopback.getHostAddress() : ThisNode.name(),
                server.getLocalPort(),
                UUID.randomUUID().toString());
        Daemons.start("offload-hub", this::admitAll);
    }

    HubAddress address() {
        return address;
    }

    /** Nobody is heard before all are connected, so that each of them learns of a loss. */
    private void admitAll() {
        try (server) {
            while (sockets.size() < count) {
                admit(server.accept());
            }
        } catch (IOException e) {
            sockets.values().forEach(HubSocket::close);
            return;
        }
        sockets.forEach((host, socket) -> {
            ToHub.Handler handler = new FromHost(host);
            socket.listen(ToHub::readFrom, message -> on(message, handler), () -> onGone(host));
        });
    }

    private void admit(Socket caller) {
        try {
            caller.setSoTimeout(GREETING_MILLIS);
            int host = address.identify(caller.getInputStream());
            if (host >= 0) {
                caller.setSoTimeout(0);
                sockets.put(host, new HubSocket(caller));
                return;
            }
        } catch (IOException silent) {
            // No host either.
        }
        IOUtils.closeQuietly(caller);
    }

    private synchronized void on(ToHub message, ToHub.Handler handler) {
        int hadTurn = whoseTurn();
        message.accept(handler);
        int next = whoseTurn();
        if (next >= 0 && next != hadTurn) {
            requireNonNull(sockets.get(next)).send(new FromHub.Turn(requireNonNull(wantTurn.get(next)))::writeTo);
        }
    }

    private int whoseTurn() {
        return wantTurn.keySet().stream().findFirst().orElse(-1);
    }

    private void onArrival(int host, Arrival arrival) {
        arrived.put(host, arrival);
        if (arrived.size() == count) {
            FromHub all = new FromHub.AllArrived(List.copyOf(arrived.values()));
            arrived.values().removeIf(present -> !present.isEnd());
            over |= arrived.size() == count;
            tellAll(all);
        }
    }

    private synchronized void onGone(int host) {
        if (!over) {
            over = true;
            tellAll(new FromHub.HostLost(host));
        }
    }

    /** Host 0 hears last, because it may exit at the news. */
    private void tellAll(FromHub message) {
        sockets.values().forEach(socket -> socket.send(message::writeTo));
    }

    /** Runs under the hub's lock. */
    private final class FromHost implements ToHub.Handler {
        private final int host;

        FromHost(int host) {
            this.host = host;
        }

        @Override
        public void onWantTurn(int request) {
            wantTurn.put(host, request);
        }

        @Override
        public void onPassTurn() {
            wantTurn.remove(host);
        }

        @Override
        public void onArrived(Arrival arrival) {
            onArrival(host, arrival);
        }
    }
}
