package dev.offload.internal.transport.mpi;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.settings.Transport;
import dev.offload.internal.transport.RankConnection;
import dev.offload.internal.transport.RankLinker;
import dev.offload.internal.transport.SpawnTurns;
import dev.offload.internal.transport.link.Ring;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import mpi.MPI;
import mpi.MPIException;

/**
 * The one thread of a host that calls MPI, unless it has lent that right to another. There is one in a process, because
 * MPI can be initialized only once.
 */
final class MpiThread implements RankLinker<Spawn.Member> {
    /** With nothing to poll, it still wakes this often, to show the watchdog that it is not stuck. */
    private static final long HEARTBEAT_NANOS = 250_000_000;

    private static final MpiThread SHARED = new MpiThread();

    private final SpawnQueue spawns = new SpawnQueue();
    private final List<MpiRankConnection> open = new ArrayList<>();
    private final Deque<Ring> spareRings = new ArrayDeque<>();
    private final Deque<RingMirror.MessageBuffers> spareBuffers = new ArrayDeque<>();
    private final List<Object> keptForEver = new ArrayList<>();
    private final AtomicLong heartbeats = new AtomicLong();
    private final Pacer pacer = new Pacer();
    private final Queue<Lease> leases = new ConcurrentLinkedQueue<>();
    private volatile SpawnTurns turns = SpawnTurns.ALWAYS;
    private volatile boolean delivering;

    private record Lease(CompletableFuture<Boolean> begun, AtomicBoolean over) {}

    private MpiThread() {
        Daemons.start("offload-mpi", this::run);
    }

    static MpiThread shared() {
        return SHARED;
    }

    @Override
    public RankConnection link(Spawn.Member start, Transport wanted, Listener listener) {
        MpiRankConnection connection = new MpiRankConnection(start, wanted, listener);
        if (start.spawn().add(connection)) {
            spawns.add(start.spawn());
            wake();
        }
        return connection;
    }

    /** Stands still while the thread is in one call, or in the handshakes of one spawn. */
    long heartbeats() {
        return heartbeats.get();
    }

    /** Waits until the caller may use MPI, and returns what ends that. */
    Runnable borrow() {
        Lease lease = new Lease(new CompletableFuture<>(), new AtomicBoolean());
        leases.add(lease);
        wake();
        lease.begun().join();
        return () -> {
            lease.over().set(true);
            wake();
        };
    }

    void setTurns(SpawnTurns turns) {
        this.turns = turns;
    }

    void setDelivering(boolean delivering) {
        this.delivering = delivering;
        wake();
    }

    void wake() {
        pacer.wake();
    }

    void add(MpiRankConnection connection) {
        open.add(connection);
    }

    /** One round for the open connections, and a pause if they had nothing to do. */
    void serveOthers() {
        boolean worked = false;
        for (MpiRankConnection connection : open) {
            worked |= connection.pump();
        }
        pacer.pace(worked, () -> open.stream().allMatch(MpiRankConnection::prepareToSleep));
    }

    /** Rings are reused, because direct memory is freed only by a collection, which may be long in coming. */
    Ring borrowRing() {
        Ring ring = spareRings.isEmpty() ? Ring.allocate() : spareRings.pop();
        ring.clear();
        return ring;
    }

    void returnRing(Ring ring) {
        spareRings.push(ring);
    }

    RingMirror.MessageBuffers borrowBuffers() {
        return spareBuffers.isEmpty() ? new RingMirror.MessageBuffers() : spareBuffers.pop();
    }

    void returnBuffers(RingMirror.MessageBuffers buffers) {
        spareBuffers.push(buffers);
    }

    /** For memory that a dead rank's requests or window may still point to. */
    <T> T keepForEver(T memory) {
        keptForEver.add(memory);
        return memory;
    }

    /** It never finalizes MPI: after a loss, that can crash. */
    private void run() {
        try {
            if (!MPI.isInitialized()) {
                Handshake.initMpi();
            }
        } catch (MPIException e) {
            throw new OffloadException("MPI cannot be initialized: " + e.getMessage(), e);
        }
        while (true) {
            heartbeats.lazySet(heartbeats.get() + 1);
            open.removeIf(connection -> connection.disposeIfDone(this));
            Spawn next = spawns.next();
            if (!leases.isEmpty()) {
                lend(leases.remove());
            } else if (next != null && turns.tryTake(this::wake)) {
                serve(next);
            } else if (delivering) {
                MpiWorld.makeProgress();
                serveOthers();
            } else if (open.stream().anyMatch(MpiRankConnection::needsPolling)) {
                serveOthers();
            } else {
                rest();
            }
        }
    }

    private void serve(Spawn spawn) {
        // Whatever is being replayed goes out first.
        open.forEach(MpiRankConnection::pump);
        pacer.wake();
        spawns.serve(spawn, this);
        turns.pass();
    }

    /** Its heartbeats go on meanwhile: the program's own calls may take as long as they like. */
    private void lend(Lease lease) {
        turns.pass();
        lease.begun().complete(true);
        while (!lease.over().get()) {
            heartbeats.lazySet(heartbeats.get() + 1);
            rest();
        }
        pacer.wake();
    }

    private void rest() {
        pacer.rest(HEARTBEAT_NANOS);
        pacer.forgetWakes();
    }
}
