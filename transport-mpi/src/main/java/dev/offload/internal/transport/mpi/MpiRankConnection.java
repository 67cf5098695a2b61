package dev.offload.internal.transport.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.openmpi.NetworkVariables;
import dev.offload.internal.common.settings.Transport;
import dev.offload.internal.transport.RankConnection;
import dev.offload.internal.transport.RankLinker;
import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.jspecify.annotations.Nullable;

/** The host's side of one rank's MPI connection, from the spawn until what it held is freed. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
final class MpiRankConnection implements RankConnection {
    private static final boolean REPORTS_DEATHS = NetworkVariables.reportsDeaths();
    /** libfabric confirms a cancellation a few tests later, and a send to a dead rank may never end. */
    private static final int MOST_TESTS_AFTER_CANCEL = 100;

    private final Spawn spawn;
    /** The rank's place among those of the spawn. */
    private final int index;

    private final Transport wanted;
    private final RankLinker.Listener listener;
    private volatile boolean waitsToConnect;
    private volatile boolean inHandshake;
    private volatile boolean exited;
    private volatile boolean released;
    private volatile boolean isMirrored;

    // The MPI thread's own.
    private @Nullable SharedWindow shared;
    private @Nullable Request deathNotice;
    private @Nullable RingMirror mirror;
    private @Nullable WindowTransfer transfer;
    private final List<Ring> borrowedRings = new ArrayList<>();
    private boolean dead;
    private boolean buffersAreFree;
    private int testsAfterCancel;

    MpiRankConnection(Spawn.Member start, Transport wanted, RankLinker.Listener listener) {
        spawn = start.spawn();
        index = start.index();
        this.wanted = wanted;
        this.listener = listener;
    }

    @Override
    public boolean isStarting() {
        return spawn.isLaunched() && !waitsToConnect;
    }

    @Override
    public boolean holdsUpTransport() {
        return inHandshake || spawn.isInCall();
    }

    @Override
    public void wake() {
        if (isMirrored || !waitsToConnect) {
            waitsToConnect = true;
            MpiThread.shared().wake();
        }
    }

    @Override
    public void onExited() {
        exited = true;
    }

    @Override
    public void release() {
        exited = true;
        released = true;
        MpiThread.shared().wake();
    }

    boolean waitsToConnect() {
        return waitsToConnect && !exited;
    }

    boolean isReleased() {
        return released;
    }

    /** Blocks, for a few milliseconds. */
    void open(Intercomm ranks, MpiThread thread) {
        inHandshake = true;
        try {
            listener.onLinked(handshake(ranks, thread));
        } catch (MPIException | OffloadException e) {
            fail("it could not connect: " + e.getMessage());
        } finally {
            inHandshake = false;
        }
        thread.add(this);
    }

    void fail(String reason) {
        dead = true;
        if (!released) {
            listener.onFailed(reason);
        }
    }

    /** Says whether there was anything to do. */
    boolean pump() {
        try {
            if (dead) {
                return false;
            }
            if (mirror != null && !released) {
                return mirror.pump();
            }
            if (mirror != null && !REPORTS_DEATHS) {
                cancelRequests(mirror);
            } else if (mirror != null) {
                mirror.probe();
            } else if (released) {
                requireNonNull(deathNotice).test();
            }
        } catch (MPIException e) {
            fail("its MPI connection failed: " + e.getMessage());
        }
        return false;
    }

    boolean needsPolling() {
        return !dead && (mirror != null || released);
    }

    boolean prepareToSleep() {
        return mirror == null || dead || released || mirror.prepareToSleep();
    }

    /** Frees what can be freed, once both the loop and MPI are done with the rank. */
    boolean disposeIfDone(MpiThread thread) {
        if (!dead || !released) {
            return false;
        }
        try {
            if (shared != null) {
                shared.window().free();
            }
        } catch (MPIException e) {
            // It reports the dead member, and frees the memory all the same.
        }
        if (mirror != null && buffersAreFree) {
            thread.returnBuffers(mirror.buffers);
        } else if (mirror != null) {
            thread.keepForEver(mirror.buffers);
        }
        for (Ring ring : borrowedRings) {
            if (transfer != null && ring.equals(transfer.busyRing())) {
                thread.keepForEver(ring);
            } else {
                thread.returnRing(ring);
            }
        }
        return true;
    }

    private void cancelRequests(RingMirror of) throws MPIException {
        if (testsAfterCancel++ == 0) {
            of.cancelReceive();
        }
        buffersAreFree = of.hasLetGoOfBuffers();
        dead = buffersAreFree || testsAfterCancel == MOST_TESTS_AFTER_CANCEL;
    }

    private Link handshake(Intercomm rank, MpiThread thread) throws MPIException {
        ByteBuffer buffer = thread.keepForEver(ByteBuffer.allocateDirect(Handshake.MOST_NAME_BYTES));
        int nameBytes = receive(rank, buffer, thread);
        String greeting = UTF_8.decode(buffer.slice(0, nameBytes)).toString();
        String node = greeting.substring(greeting.indexOf(' ') + 1);
        Transport transport = announce(rank, transportTo(node));

        // Its tasks would go to one process and its signals to another, and it would sleep for ever.
        if (!greeting.startsWith(spawn.requests().get(index).number() + " ")) {
            throw new OffloadException("Open MPI gave its place in the gang to rank " + greeting.replace(" ", " on "));
        }
        if (transport == Transport.AUTO) {
            shared = SharedWindow.allocate(Handshake.merge(rank, false), false);
            if (announce(rank, shared.takePages() ? Transport.AUTO : withoutSharedMemory()) == Transport.AUTO) {
                receive(rank, buffer, thread);
                deathNotice = rank.iRecv(buffer, 1, MPI.BYTE, index, Handshake.TAG);
                return new Link(shared.up(), shared.down(), listener::wakeRank, true);
            }
        }
        Win window = transport == Transport.ONE_SIDED ? Handshake.expose(buffer, Handshake.merge(rank, false)) : null;
        receive(rank, buffer, thread);
        if (window != null) {
            transfer = WindowTransfer.open(window, buffer);
        }
        Ring down = thread.borrowRing();
        Ring up = thread.borrowRing();
        borrowedRings.addAll(List.of(down, up));
        mirror = new RingMirror(
                rank,
                index,
                new Link(down, up, listener::wakeLoop, false),
                window != null,
                transfer,
                thread.borrowBuffers(),
                listener::wakeRank);
        isMirrored = true;
        return new Link(up, down, thread::wake, false);
    }

    /** On one node, even a one-sided window keeps its state in shared memory. */
    private Transport transportTo(String node) throws MPIException {
        if (!REPORTS_DEATHS) {
            return Transport.TWO_SIDED;
        }

        if (!node.equals(MPI.getProcessorName())) {
            return wanted == Transport.AUTO ? Transport.ONE_SIDED : wanted;
        }
        return wanted == Transport.TWO_SIDED || SharedMemory.hasRoomForWindow() ? wanted : withoutSharedMemory();
    }

    private Transport withoutSharedMemory() {
        listener.onNoSharedMemory();
        return Transport.TWO_SIDED;
    }

    private Transport announce(Intercomm rank, Transport transport) throws MPIException {
        rank.send(new byte[] {(byte) transport.ordinal()}, 1, MPI.BYTE, index, Handshake.TAG);
        return transport;
    }

    /** Does not block in MPI, which cannot see the death of a rank that has not sent anything yet. */
    private int receive(Intercomm rank, ByteBuffer into, MpiThread thread) throws MPIException {
        Request receiving = rank.iRecv(into, into.capacity(), MPI.BYTE, index, Handshake.TAG);
        while (!exited) {
            Status status = receiving.testStatus();
            if (status != null) {
                return status.getCount(MPI.BYTE);
            }
            thread.serveOthers();
        }
        throw new OffloadException("the rank died");
    }
}
