package dev.offload.internal.runtime.rank;

import dev.offload.internal.fault.FaultPoint;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.Link;
import dev.offload.internal.runtime.wire.Patience;
import dev.offload.internal.runtime.wire.Report;
import dev.offload.internal.runtime.wire.RingWriter;
import dev.offload.internal.runtime.wire.TaskHeader;
import java.nio.ByteBuffer;

/** The task thread's blocking view of the ring to the host. */
final class Reporter {
    private final RingWriter ring;
    private final boolean exact;
    private final RankControl control;
    private final ByteBuffer header = ByteBuffer.allocate(Report.HEADER_BYTES);
    private final Patience patience = new Patience();

    Reporter(Link link, RankControl control) {
        ring = link.writer();
        exact = link.exact();
        this.control = control;
    }

    void reportTaken(TaskHeader task) {
        if (task.has(TaskHeader.ANNOUNCE) && !exact) {
            control.announce(task.attempt());
        }
        writeHeader(Report.TAKEN, task, 0, 0);
        // In shared memory it only matters if the rank dies, and then the host looks anyway.
        if (exact) {
            ring.publishQuietly();
        } else {
            ring.publish();
        }
    }

    void report(Report kind, TaskHeader task, long elapsedNanos, Payload payload) {
        control.step();
        writeHeader(kind, task, elapsedNanos, payload.length());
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

    private void writeHeader(Report kind, TaskHeader task, long elapsedNanos, long length) {
        kind.writeHeader(header.clear(), task.attempt(), elapsedNanos, length);
        write(header.array(), 0, Report.HEADER_BYTES);
    }

    private void write(byte[] bytes, int from, int to) {
        int offset = from + ring.write(bytes, from, to - from);
        while (offset < to) {
            ring.publish();
            awaitSpace();
            offset += ring.write(bytes, offset, to - offset);
        }
    }

    private void awaitSpace() {
        patience.onWork();
        while (!ring.hasSpace()) {
            if (!patience.lookOn()) {
                control.parkUntil(() -> {
                    ring.setAsleep(true);
                    return ring.hasSpace();
                });
                ring.setAsleep(false);
            }
        }
    }
}
