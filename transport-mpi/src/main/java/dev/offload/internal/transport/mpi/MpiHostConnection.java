package dev.offload.internal.transport.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.nodes.MpiInterfaces;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.common.settings.Transport;
import dev.offload.internal.transport.HostConnection;
import dev.offload.internal.transport.MpiLender;
import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.LinkPump;
import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** A rank's side of its MPI connection. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
final class MpiHostConnection implements HostConnection {
    private final Pacer pacer = new Pacer();
    private final Runnable wakeTaskThread;
    private final Runnable wakeHost;
    /** MPI keeps the address of a window's memory, but not the memory alive. */
    private final List<Object> keptForMpi = new ArrayList<>();

    private MpiLender lender = MpiLender.NONE;
    private LinkPump pump = LinkPump.NONE;

    MpiHostConnection(Runnable wakeTaskThread, Runnable wakeHost) {
        this.wakeTaskThread = wakeTaskThread;
        this.wakeHost = wakeHost;
    }

    @Override
    public Link open(int number, Consumer<FaultPoint> points) {
        try {
            Handshake.initMpi();
            points.accept(FaultPoint.RANK_INIT);
            Intercomm host = greet(number + " " + MPI.getProcessorName());
            Transport transport = receiveChoice(host);
            Intracomm pair = transport == Transport.TWO_SIDED ? null : Handshake.merge(host, true);
            points.accept(FaultPoint.RANK_MERGE);
            return transport == Transport.AUTO
                    ? openShared(host, requireNonNull(pair), points)
                    : openMirrored(host, pair, points);
        } catch (MPIException e) {
            boolean oneNode = System.getenv(OpenMpi.LOOPBACK_LIBRARY) != null;
            throw new OffloadException(
                    "the rank cannot connect to its host: " + e.getMessage()
                            + (oneNode ? "" : MpiInterfaces.advice(System.getenv())),
                    e);
        }
    }

    @Override
    public LinkPump pump() {
        return pump;
    }

    @Override
    public MpiLender lender() {
        return lender;
    }

    @Override
    public void wake() {
        pacer.wake();
    }

    private Intercomm greet(String numberAndNode) throws MPIException {
        // The host accepts only those that wait for it, because that call blocks.
        wakeHost.run();
        Intercomm host = MPI.COMM_WORLD.connect(System.getenv(Spawn.PORT_VARIABLE), 0);
        host.setErrhandler(MPI.ERRORS_RETURN);
        byte[] name = numberAndNode.getBytes(UTF_8);
        host.send(name, name.length, MPI.BYTE, Handshake.PEER, Handshake.TAG);
        return host;
    }

    private static Transport receiveChoice(Intercomm host) throws MPIException {
        byte[] choice = new byte[1];
        host.recv(choice, 1, MPI.BYTE, Handshake.PEER, Handshake.TAG);
        return Transport.values()[choice[0]];
    }

    private Link openShared(Intercomm host, Intracomm pair, Consumer<FaultPoint> points) throws MPIException {
        SharedWindow shared = SharedWindow.allocate(pair, true);
        if (receiveChoice(host) == Transport.TWO_SIDED) {
            return openMirrored(host, null, points);
        }
        sayReady(host, points);
        return new Link(shared.down(), shared.up(), wakeHost, true);
    }

    /** {@code pair} is for the window, and null without one. */
    private Link openMirrored(Intercomm host, @Nullable Intracomm pair, Consumer<FaultPoint> points)
            throws MPIException {
        ByteBuffer memory = ByteBuffer.allocateDirect(Handshake.WINDOW_BYTES + Handshake.TOKEN_PART_BYTES);
        if (pair != null) {
            keptForMpi.add(memory);
            Handshake.expose(memory, pair);
        }
        Ring down = Handshake.ringAt(memory, Handshake.DOWN_OFFSET);
        Ring up = Handshake.ringAt(memory, Handshake.UP_OFFSET);
        sayReady(host, points);
        MirrorLock mirror = new MirrorLock(new RingMirror(
                host,
                Handshake.PEER,
                new Link(up, down, wakeTaskThread, false),
                pair != null,
                null,
                new RingMirror.MessageBuffers(),
                wakeHost));
        lender = mirror;
        RankPump started = new RankPump(mirror, pacer);
        pump = started;
        Daemons.start("offload-mpi", started::run);
        return new Link(down, up, pacer::wake, false);
    }

    private static void sayReady(Intercomm host, Consumer<FaultPoint> points) throws MPIException {
        points.accept(FaultPoint.RANK_WINDOW);
        host.send(new byte[1], 1, MPI.BYTE, Handshake.PEER, Handshake.TAG);
    }
}
