package dev.offload.internal.runtime.multihost;

import dev.offload.internal.transport.SpawnTurns;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;

/** A host's connection to the {@link Hub}. */
final class HubClient implements SpawnTurns, FromHub.Handler {
    private final HubSocket hub;
    private final IntConsumer onLost;
    private CompletableFuture<List<Arrival>> allArrived = new CompletableFuture<>();
    private Runnable whenDue = () -> {};
    private int request;
    private boolean wanted;
    private boolean granted;
    private boolean ended;
    private boolean over;

    /** {@code onLost} gets the first host that is lost, once. */
    HubClient(Socket socket, IntConsumer onLost) throws IOException {
        this.onLost = onLost;
        hub = new HubSocket(socket);
        hub.listen(FromHub::readFrom, message -> message.accept(this), () -> onHostLost(0));
    }

    /**
     * Completes with every host's arrival, once each has arrived or ended; a host that has ended waits for all to
     * end. It never completes if a host is lost.
     */
    synchronized CompletableFuture<List<Arrival>> arrive(Arrival arrival) {
        CompletableFuture<List<Arrival>> next = new CompletableFuture<>();
        if (!ended) {
            ended = arrival.isEnd();
            allArrived = next;
            hub.send(new ToHub.Arrived(arrival)::writeTo);
        }
        return next;
    }

    @Override
    public synchronized boolean tryTake(Runnable whenDue) {
        if (!wanted) {
            wanted = true;
            this.whenDue = whenDue;
            hub.send(new ToHub.WantTurn(++request)::writeTo);
        }
        return granted;
    }

    @Override
    public synchronized void pass() {
        if (wanted) {
            wanted = false;
            granted = false;
            hub.send(new ToHub.PassTurn()::writeTo);
        }
    }

    @Override
    public synchronized void onTurn(int grantedRequest) {
        if (wanted && grantedRequest == request) {
            granted = true;
            whenDue.run();
        }
    }

    @Override
    public synchronized void onAllArrived(List<Arrival> arrivals) {
        over = arrivals.stream().allMatch(Arrival::isEnd);
        if (over) {
            // A JVM's exit waits 0.3 s for any thread that is blocked in a read.
            hub.close();
        }
        if (over || !ended) {
            allArrived.complete(arrivals);
        }
    }

    @Override
    public void onHostLost(int host) {
        synchronized (this) {
            if (over) {
                return;
            }
            over = true;
        }
        onLost.accept(host);
    }
}
