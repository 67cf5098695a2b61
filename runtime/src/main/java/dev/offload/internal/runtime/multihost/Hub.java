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
 * Runs in host 0, and every host connects to it. It hands out the turns to spawn, holds the meetings, and tells all
 * when one is lost. It is plain TCP, so it works while MPI is lent, or stuck.
 */
final class Hub {
    private static final int GREETING_MILLIS = 2_000;

    private final ServerSocket server;
    private final HubAddress invitation;
    private final int count;
    private final Map<Integer, HubSocket> wires = new TreeMap<>(Comparator.reverseOrder());
    private final Map<Integer, Arrival> arrived = new TreeMap<>();
    /** Each host's request, in the order of asking. The first has the turn. */
    private final Map<Integer, Integer> wantTurn = new LinkedHashMap<>();

    private boolean over;

    Hub(int count, boolean oneNode) throws IOException {
        this.count = count;
        InetAddress loopback = InetAddress.getLoopbackAddress();
        server = new ServerSocket(0, count, oneNode ? loopback : null);
        invitation = new HubAddress(
                oneNode ? loopback.getHostAddress() : ThisNode.name(),
                server.getLocalPort(),
                UUID.randomUUID().toString());
        Daemons.start("offload-hub", this::admitAll);
    }

    HubAddress invitation() {
        return invitation;
    }

    /** Nobody is heard before all are connected, so that each of them learns of a loss. */
    private void admitAll() {
        try (server) {
            while (wires.size() < count) {
                admit(server.accept());
            }
        } catch (IOException e) {
            wires.values().forEach(HubSocket::close);
            return;
        }
        wires.forEach((host, wire) -> wire.listen(message -> on(host, message), () -> onGone(host)));
    }

    private void admit(Socket caller) {
        try {
            caller.setSoTimeout(GREETING_MILLIS);
            int host = invitation.identify(caller.getInputStream());
            if (host >= 0) {
                caller.setSoTimeout(0);
                wires.put(host, new HubSocket(caller));
                return;
            }
        } catch (IOException silent) {
            // A stranger too.
        }
        IOUtils.closeQuietly(caller);
    }

    private synchronized void on(int host, Message message) {
        int hadTurn = whoseTurn();
        switch (message.kind()) {
            case WANT_TURN -> wantTurn.put(host, message.number());
            case PASS -> wantTurn.remove(host);
            case ARRIVED -> onArrival(host, message.statements().get(0));
            default -> throw new IllegalStateException(message.kind() + " is not for the hub");
        }
        int next = whoseTurn();
        if (next >= 0 && next != hadTurn) {
            requireNonNull(wires.get(next)).send(new Message(Message.Kind.TURN, requireNonNull(wantTurn.get(next))));
        }
    }

    private int whoseTurn() {
        return wantTurn.keySet().stream().findFirst().orElse(-1);
    }

    private void onArrival(int host, Arrival statement) {
        arrived.put(host, statement);
        if (arrived.size() == count) {
            Message met = new Message(Message.Kind.MET, 0, List.copyOf(arrived.values()));
            arrived.values().removeIf(present -> !present.isEnd());
            over |= arrived.size() == count;
            tellAll(met);
        }
    }

    private synchronized void onGone(int host) {
        if (!over) {
            over = true;
            tellAll(new Message(Message.Kind.LOST, host));
        }
    }

    /** Host 0 hears last, because it may exit at the news. */
    private void tellAll(Message message) {
        wires.values().forEach(wire -> wire.send(message));
    }
}
