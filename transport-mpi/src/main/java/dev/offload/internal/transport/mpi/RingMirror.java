package dev.offload.internal.transport.mpi;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two rings in step with their twins on another node, so that the loops on both sides need not know of MPI.
 *
 * <p>Each message says how far its sender has read and written. A few new bytes ride in the message. Many go through
 * the window, always at the host's hand: it puts them before it sends the message, and gets them after it receives
 * one. Space is freed only when the far reader has read it, which is all the flow control there is.
 */
final class RingMirror {
    private static final int HEADER_BYTES = 2 * Long.BYTES;
    /** Under TCP's eager limit, so that a send does not wait for its receiver. */
    private static final int MOST_INLINE_BYTES = 60 * 1024;
    /** Half a ring travels while the other half is being filled or read. */
    private static final int MOST_BATCH_BYTES = Ring.CAPACITY / 2;

    private static final int CREDIT_BYTES = Ring.CAPACITY / 4;
    /** After this long without a message the far side may be asleep, and MPI cannot wake it. */
    private static final long IDLE_NANOS = 1_000_000;

    /** The buffers of messages in flight. */
    record MessageBuffers(ByteBuffer out, ByteBuffer in) {
        MessageBuffers() {
            this(allocate(), allocate());
        }

        private static ByteBuffer allocate() {
            return ByteBuffer.allocateDirect(HEADER_BYTES + MOST_INLINE_BYTES);
        }
    }

    final MessageBuffers buffers;
    private final Intercomm peer;
    private final int peerRank;
    private final Link rings;
    private final boolean oneSided;
    private final @Nullable WindowTransfer origin;
    private final Runnable wakeFarSide;

    private @Nullable Request sending;
    private Request receiving;
    /** The far side's bytes up to here are announced; and ours up to {@code sent}, or will be once they are put. */
    private long announced;

    private long sent;
    private long credited;
    private long gettingUpTo;
    private boolean putting;
    private boolean getting;
    private boolean putUnannounced;
    private long sentAtNanos = System.nanoTime();

    /**
     * Begins to mirror.
     *
     * @param rings from the mirror's side: inbound is what the local loop writes
     * @param origin the window, on the host's side only
     */
    RingMirror(
            Intercomm peer,
            int peerRank,
            Link rings,
            boolean oneSided,
            @Nullable WindowTransfer origin,
            MessageBuffers buffers,
            Runnable wakeFarSide)
            throws MPIException {
        this.buffers = buffers;
        this.peer = peer;
        this.peerRank = peerRank;
        this.rings = rings;
        this.oneSided = oneSided;
        this.origin = origin;
        this.wakeFarSide = wakeFarSide;
        receiving = postReceive();
    }

    /** Does what can be done without waiting, and says whether there was anything. */
    boolean pump() throws MPIException {
        boolean worked = receive();
        worked |= finishTransfer();
        worked |= send();
        return startGet() || worked;
    }

    /** False if there is more to do after all. */
    boolean prepareToSleep() {
        rings.inbound().setReaderAsleep(true);
        rings.outbound().setWriterAsleep(true);
        return putting || getting || sending != null || (rings.inbound().written() == sent && !owesCredit());
    }

    boolean hasSentAll() throws MPIException {
        if (sending != null && sending.test()) {
            sending = null;
        }
        return sending == null && rings.inbound().written() == sent;
    }

    /** Throws once MPI has seen the peer's death: only a receive reports it. */
    void probe() throws MPIException {
        if (receiving.test()) {
            receiving = postReceive();
        }
    }

    /** For a dead peer of whom MPI knows nothing. */
    void cancelReceive() throws MPIException {
        receiving.cancel();
    }

    boolean hasLetGoOfBuffers() throws MPIException {
        return receiving.test() && (sending == null || sending.test());
    }

    private boolean receive() throws MPIException {
        Status status = receiving.testStatus();
        if (status == null) {
            return false;
        }
        ByteBuffer message = buffers.in();
        int inline = status.getCount(MPI.BYTE) - HEADER_BYTES;
        rings.inbound().setRead(message.getLong(0));
        if (rings.inbound().writerNeedsWaking()) {
            rings.wakePeer().run();
        }
        boolean nothingToGet = announced == rings.outbound().written();
        announced = message.getLong(Long.BYTES);
        copyIn(message, announced - inline, inline);
        // Bytes that ride behind a batch must wait for it, and are then simply fetched again with the next.
        if (origin == null || (inline > 0 && nothingToGet)) {
            publish(announced);
        }
        receiving = postReceive();
        return true;
    }

    private boolean send() throws MPIException {
        if (putting || (sending != null && !sending.test())) {
            return false;
        }
        sending = null;
        long unsent = putUnannounced ? 0 : rings.inbound().written() - sent;
        if (unsent == 0 && !putUnannounced && !owesCredit()) {
            return false;
        }
        boolean throughWindow = oneSided && unsent > MOST_INLINE_BYTES;
        if (throughWindow && getting) {
            return false;
        }
        wakeFarSideIfIdle();
        long from = sent;
        sent += Math.min(unsent, throughWindow ? MOST_BATCH_BYTES : MOST_INLINE_BYTES);
        if (throughWindow && origin != null) {
            putting = true;
            origin.startPut(rings.inbound(), from, sent);
        } else {
            post(from, throughWindow ? 0 : (int) (sent - from));
        }
        return true;
    }

    private void post(long from, int inline) throws MPIException {
        credited = rings.outbound().read();
        putUnannounced = false;
        ByteBuffer message = buffers.out().putLong(0, credited).putLong(Long.BYTES, sent);
        ByteBuffer ring = rings.inbound().memory();
        int beforeWrap = Ring.contiguous(from, inline);
        message.put(HEADER_BYTES, ring, Ring.offsetOf(from), beforeWrap);
        message.put(HEADER_BYTES + beforeWrap, ring, Ring.HEADER_BYTES, inline - beforeWrap);
        sending = peer.iSend(message, HEADER_BYTES + inline, MPI.BYTE, peerRank, Handshake.STREAM_TAG);
    }

    private void copyIn(ByteBuffer message, long position, int length) {
        ByteBuffer ring = rings.outbound().memory();
        int beforeWrap = Ring.contiguous(position, length);
        ring.put(Ring.offsetOf(position), message, HEADER_BYTES, beforeWrap);
        ring.put(Ring.HEADER_BYTES, message, HEADER_BYTES + beforeWrap, length - beforeWrap);
    }

    private boolean startGet() throws MPIException {
        long from = rings.outbound().written();
        if (origin == null || putting || getting || from == announced) {
            return false;
        }
        wakeFarSideIfIdle();
        getting = true;
        gettingUpTo = Math.min(announced, from + MOST_BATCH_BYTES);
        origin.startGet(rings.outbound(), from, gettingUpTo);
        return true;
    }

    private boolean finishTransfer() throws MPIException {
        if (!(putting || getting) || !requireNonNull(origin).test()) {
            return false;
        }
        if (getting) {
            publish(gettingUpTo);
        }
        putUnannounced |= putting;
        putting = false;
        getting = false;
        return true;
    }

    private void publish(long position) {
        if (position != rings.outbound().written()) {
            rings.outbound().setWritten(position);
            if (rings.outbound().readerNeedsWaking()) {
                rings.wakePeer().run();
            }
        }
    }

    private boolean owesCredit() {
        return rings.outbound().read() - credited >= CREDIT_BYTES;
    }

    private void wakeFarSideIfIdle() {
        long now = System.nanoTime();
        if (now - sentAtNanos > IDLE_NANOS) {
            wakeFarSide.run();
        }
        sentAtNanos = now;
    }

    private Request postReceive() throws MPIException {
        return peer.iRecv(buffers.in(), buffers.in().capacity(), MPI.BYTE, peerRank, Handshake.STREAM_TAG);
    }
}
