package dev.offload.benchmarks.peers;

import static java.util.Objects.requireNonNull;

import dev.offload.benchmarks.loops.Work;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One call, as plain fields that each peer writes in its fastest format. */
@SuppressWarnings("ArrayRecordComponent") // Jobs are never compared, and a copy would be timed.
record Job(
        Kind kind,
        long iterations,
        long left,
        long right,
        @Nullable String pidFile,
        double @Nullable [] values) {
    static final Job EMPTY = new Job(Kind.EMPTY, 0, 0, 0, null, null);
    static final Job PAUSE = new Job(Kind.PAUSE, 0, 0, 0, null, null);

    enum Kind {
        EMPTY,
        PAUSE,
        CELL,
        LAST,
        AWAIT_KILL;

        private static final Kind[] ALL = values();

        @SuppressWarnings("EnumOrdinal") // Both ends run the same classes.
        byte code() {
            return (byte) ordinal();
        }

        static Kind of(byte code) {
            return ALL[code];
        }
    }

    static Job cell(long iterations, long left, long right) {
        return new Job(Kind.CELL, iterations, left, right, null, null);
    }

    static Job last(double[] values) {
        return new Job(Kind.LAST, 0, 0, 0, null, values);
    }

    static Job awaitKill(Path pidFile) {
        return new Job(Kind.AWAIT_KILL, 0, 0, 0, pidFile.toString(), null);
    }

    long run() throws IOException, InterruptedException {
        return switch (kind) {
            case EMPTY -> 0;
            case PAUSE -> {
                Work.pause();
                yield ProcessHandle.current().pid();
            }
            case CELL -> Work.cell(iterations, left, right);
            case LAST -> Double.doubleToLongBits(Work.last(requireNonNull(values)));
            case AWAIT_KILL -> Work.awaitKill(Path.of(requireNonNull(pidFile)));
        };
    }
}
