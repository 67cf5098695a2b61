package dev.offload.internal.runtime.rank.control;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.Report;
import dev.offload.internal.runtime.protocol.TaskHeader;
import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.RingWriter;
import java.nio.ByteBuffer;
import java.util.List;

/** The blocking view of the ring to the host. Its lock is contended only while the version sender sends a version. */
public final class Reporter {
    private final RingWriter ring;
    private final boolean exact;
    private final RankControl control;
    private final ByteBuffer header = ByteBuffer.allocate(Report.HEADER_BYTES);

    public Reporter(Link link, RankControl control) {
        ring = link.writer();
        exact = link.exact();
        this.control = control;
    }

    public synchronized void reportTaken(TaskHeader task) {
        if (task.has(TaskHeader.ANNOUNCE) && !exact) {
            control.announce(task.attempt());
        }
        writeHeader(Report.TAKEN, task.attempt(), 0, 0);
        // In shared memory it only matters if the rank dies, and then the host looks anyway.
        if (exact) {
            ring.publishQuietly();
        } else {
            ring.publish();
        }
    }

    public synchronized void report(Report kind, TaskHeader task, long elapsedNanos, Payload payload) {
        control.step();
        control.awaitOutput();
        if (kind == Report.RETURNED) {
            control.processes().onSucceeded(elapsedNanos);
        }
        writeHeader(kind, task.attempt(), elapsedNanos, payload.length());
        boolean trapped = kind == Report.RETURNED && task.has(FaultPoint.RESULT_TRANSFER.bit());
        long untilTrap = trapped ? payload.length() / 2 : -1;
        for (byte[] chunk : payload.chunks()) {
            int beforeTrap = untilTrap >= 0 && untilTrap < chunk.length ? (int) untilTrap : chunk.length;
            write(chunk, 0, beforeTrap);
            ring.publish();
            if (beforeTrap < chunk.length) {
                control.pass(FaultPoint.RESULT_TRANSFER, task.flags(), task.attempt());
                write(chunk, beforeTrap, chunk.length);
            }
            untilTrap -= chunk.length;
        }
        ring.publish();
    }

    /** For news that is not about an attempt. */
    public synchronized void tell(Report kind, long subject, long number, Payload payload) {
        control.step();
        writeHeader(kind, subject, number, payload.length());
        payload.chunks().forEach(chunk -> write(chunk, 0, chunk.length));
        ring.publish();
    }

    public synchronized void ask(long attempt, AttemptRequest ask, Codec codec) {
        control.awaitOutput();
        List<Payload> payloads = ask.pack(codec);
        for (int i = 0; i < payloads.size(); i++) {
            tell(Report.ASKS, attempt, payloads.size() - 1L - i, payloads.get(i));
        }
    }

    /** {@code elements} must {@link #write} them all. If it fails, the ring is past mending, and the rank ends. */
    public synchronized void tellArray(Report kind, long version, long number, ArrayType array, Runnable elements) {
        control.step();
        byte[] prefix = array.prefix();
        writeHeader(kind, version, number, prefix.length + array.bytes());
        write(prefix, 0, prefix.length);
        try {
            elements.run();
        } catch (RuntimeException | OutOfMemoryError e) {
            control.crash(e);
            throw new RankStopped();
        }
        ring.publish();
    }

    public void writePiece(byte[] bytes, int length) {
        write(bytes, 0, length);
        ring.publish();
    }

    public void write(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            awaitSpace();
            ring.write(bytes);
        }
    }

    private void writeHeader(Report kind, long subject, long number, long length) {
        kind.writeHeader(header.clear(), subject, number, length);
        write(header.array(), 0, Report.HEADER_BYTES);
    }

    private void write(byte[] bytes, int from, int to) {
        int offset = from + ring.write(bytes, from, to - from);
        while (offset < to) {
            awaitSpace();
            offset += ring.write(bytes, offset, to - offset);
        }
    }

    private void awaitSpace() {
        ring.publish();
        control.awaitRing(ring::hasSpace, ring::setAsleep);
    }
}
