package dev.offload.internal.runtime.multihost;

import dev.offload.internal.transport.SpawnTurns;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/** A host's connection to the {@link Hub}. */
final class HubClient implements SpawnTurns {
    private final HubSocket wire;
    private final IntConsumer onLost;
    private CompletableFuture<List<Arrival>> meeting = new CompletableFuture<>();
    private Runnable whenDue = () -> {};
    private int request;
    private boolean wanted;
    private boolean granted;
    private boolean ended;
    private boolean over;

    /** {@code onLost} gets the first host that is lost, once. */
    HubClient(Socket socket, IntConsumer onLost) throws IOException {
        this.onLost = onLost;
        wire = new HubSocket(socket);
        wire.listen(this::on, () -> onGone(0));
    }

    /**
     * Completes with every host's statement, once each has arrived or ended; a host that has ended waits for all to
     * end. It never completes if a host is lost.
     */
    synchronized CompletableFuture<List<Arrival>> arrive(Arrival statement) {
        CompletableFuture<List<Arrival>> next = new CompletableFuture<>();
        if (!ended) {
            ended = statement.isEnd();
            meeting = next;
            wire.send(new Message(Message.Kind.ARRIVED, 0, List.of(statement)));
        }
        return next;
    }

    @Override
    public synchronized boolean tryTake(Runnable whenDue) {
        if (!wanted) {
            wanted = true;
            this.whenDue = whenDue;
            wire.send(new Message(Message.Kind.WANT_TURN, ++request));
        }
        return granted;
    }

    @Override
    public synchronized void pass() {
        if (wanted) {
            wanted = false;
            granted = false;
            wire.send(new Message(Message.Kind.PASS, 0));
        }
    }

    private void on(Message message) {
        switch (message.kind()) {
            case TURN -> onTurn(message.number());
            case MET -> onMet(message.statements());
            case LOST -> onGone(message.number());
            default -> throw new IllegalStateException(message.kind() + " is not for a host");
        }
    }

    private synchronized void onTurn(int grantedRequest) {
        if (wanted && grantedRequest == request) {
            granted = true;
            whenDue.run();
        }
    }

    private synchronized void onMet(List<Arrival> statements) {
        over = statements.stream().allMatch(Arrival::isEnd);
        if (over) {
            // A JVM's exit waits 0.3 s for any thread that is blocked in a read.
            wire.close();
        }
        if (over || !ended) {
            meeting.complete(statements);
        }
    }

    private void onGone(int host) {
        synchronized (this) {
            if (over) {
                return;
            }
            over = true;
        }
        onLost.accept(host);
    }
}
