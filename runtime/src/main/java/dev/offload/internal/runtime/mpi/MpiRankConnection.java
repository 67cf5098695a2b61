package dev.offload.internal.runtime.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.settings.Transport;
import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.jspecify.annotations.Nullable;

/** The host's side of one rank's MPI connection, from the spawn until what it held is freed. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public final class MpiRankConnection {
    private final Spawn spawn;
    /** The rank's place among those of the spawn. */
    private final int index;

    private final Runnable wakeLoop;
    private final Runnable wakeRank;
    private final Consumer<Link> onConnected;
    private final Consumer<String> onError;
    private volatile boolean pastSpawn;
    private volatile boolean released;
    private volatile boolean isMirrored;

    // The MPI thread's own.
    private @Nullable SharedWindow shared;
    private @Nullable Request deathNotice;
    private @Nullable RingMirror mirror;
    private @Nullable WindowTransfer transfer;
    private final List<Ring> borrowedRings = new ArrayList<>();
    private boolean dead;

    /** The two callbacks come on the MPI thread. */
    public MpiRankConnection(
            Spawn spawn,
            int index,
            Runnable wakeLoop,
            Runnable wakeRank,
            Consumer<Link> onConnected,
            Consumer<String> onError) {
        this.spawn = spawn;
        this.index = index;
        this.wakeLoop = wakeLoop;
        this.wakeRank = wakeRank;
        this.onConnected = onConnected;
        this.onError = onError;
    }

    /** True if the spawn had not begun, and now never will. */
    public boolean cancelIfQueued() {
        boolean cancelled = spawn.cancel();
        if (cancelled) {
            pastSpawn = true;
        }
        return cancelled;
    }

    public boolean isPastSpawn() {
        return pastSpawn;
    }

    /** The rank has sent something. */
    public void wake() {
        if (isMirrored) {
            MpiThread.shared().wake();
        }
    }

    /** Says that the loop will not touch the link again. */
    public void release() {
        released = true;
        MpiThread.shared().wake();
    }

    /** Blocks, for a few tenths of a second. */
    void connect(MpiThread thread) {
        if (!spawn.begin()) {
            dead = true;
            released = true;
            return;
        }
        try {
            onConnected.accept(shakeHands(spawn.ranks(), thread));
        } catch (MPIException | OffloadException e) {
            dead = true;
            onError.accept("its spawn failed: " + e.getMessage());
        } finally {
            pastSpawn = true;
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
            if (mirror != null) {
                mirror.probe();
            } else if (released) {
                requireNonNull(deathNotice).test();
            }
        } catch (MPIException e) {
            dead = true;
            if (!released) {
                onError.accept("its MPI connection failed: " + e.getMessage());
            }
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
        for (Ring ring : borrowedRings) {
            if (transfer != null && ring.equals(transfer.busyRing())) {
                thread.keepForEver(ring);
            } else {
                thread.returnRing(ring);
            }
        }
        return true;
    }

    private Link shakeHands(Intercomm rank, MpiThread thread) throws MPIException {
        ByteBuffer mailbox = thread.keepForEver(ByteBuffer.allocateDirect(Handshake.MOST_NAME_BYTES));
        int nameBytes = receive(rank, mailbox, thread);
        String greeting = UTF_8.decode(mailbox.slice(0, nameBytes)).toString();
        String node = greeting.substring(greeting.indexOf(' ') + 1);
        Transport transport = announce(rank, transportTo(node));
        if (node.isEmpty()) {
            throw new OffloadException("its JVM cannot start");
        }
        // Its tasks would go to one process and its signals to another, and it would sleep for ever.
        if (!greeting.startsWith(spawn.request(index).number() + " ")) {
            throw new OffloadException("Open MPI gave its place in the gang to rank " + greeting.replace(" ", " on "));
        }
        if (transport == Transport.AUTO) {
            shared = SharedWindow.allocate(Handshake.merge(rank, false), false);
            if (announce(rank, shared.takePages() ? Transport.AUTO : withoutSharedMemory()) == Transport.AUTO) {
                receive(rank, mailbox, thread);
                deathNotice = rank.iRecv(mailbox, 1, MPI.BYTE, index, Handshake.TAG);
                return new Link(shared.up(), shared.down(), wakeRank, true);
            }
        }
        Win window = transport == Transport.ONE_SIDED ? Handshake.expose(mailbox, Handshake.merge(rank, false)) : null;
        receive(rank, mailbox, thread);
        if (window != null) {
            transfer = openEpoch(window, mailbox);
        }
        Ring down = thread.borrowRing();
        Ring up = thread.borrowRing();
        borrowedRings.addAll(List.of(down, up));
        mirror = new RingMirror(rank, index, new Link(down, up, wakeLoop, false), window != null, transfer, wakeRank);
        thread.keepForEver(mirror.mailboxes);
        isMirrored = true;
        return new Link(up, down, thread::wake, false);
    }

    /** On one node, even a one-sided window keeps its state in shared memory. */
    private Transport transportTo(String node) throws MPIException {
        Transport wanted = spawn.request(index).transport();
        if (!node.equals(MPI.getProcessorName())) {
            return wanted == Transport.AUTO ? Transport.ONE_SIDED : wanted;
        }
        return wanted == Transport.TWO_SIDED || SharedMemory.hasRoomForWindow() ? wanted : withoutSharedMemory();
    }

    private Transport withoutSharedMemory() {
        spawn.request(index).onNoSharedMemory().run();
        return Transport.TWO_SIDED;
    }

    private Transport announce(Intercomm rank, Transport transport) throws MPIException {
        rank.send(new byte[] {(byte) transport.ordinal()}, 1, MPI.BYTE, index, Handshake.TAG);
        return transport;
    }

    /** The first one-sided calls block to set the peer up, so they are made here, where the watchdog expects that. */
    private static WindowTransfer openEpoch(Win window, ByteBuffer buffer) throws MPIException {
        window.lockAll(MPI.MODE_NOCHECK);
        window.put(buffer, 1, MPI.BYTE, Handshake.RANK_IN_WINDOW, Handshake.WINDOW_BYTES, 1, MPI.BYTE);
        window.flush(Handshake.RANK_IN_WINDOW);
        window.get(buffer, 1, MPI.BYTE, Handshake.RANK_IN_WINDOW, Handshake.WINDOW_BYTES, 1, MPI.BYTE);
        window.flush(Handshake.RANK_IN_WINDOW);
        return new WindowTransfer(window);
    }

    /** Does not block in MPI, which cannot see the death of a rank that has not sent anything yet. */
    private int receive(Intercomm rank, ByteBuffer into, MpiThread thread) throws MPIException {
        Request receiving = rank.iRecv(into, into.capacity(), MPI.BYTE, index, Handshake.TAG);
        while (!released) {
            Status status = receiving.testStatus();
            if (status != null) {
                return status.getCount(MPI.BYTE);
            }
            thread.serveOthers();
        }
        throw new OffloadException("the rank died");
    }
}
