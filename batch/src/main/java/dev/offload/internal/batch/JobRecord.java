package dev.offload.internal.batch;

import dev.offload.internal.common.launch.ExitStatus;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/** What is kept of a job from one command to the next. Time passes for it only while a batch is running. */
final class JobRecord {
    /** Stands for the job's arguments, which may hold secrets. */
    String digest;

    /** The exit status of its last run, or empty while it is still to end. */
    OptionalInt status = OptionalInt.empty();

    double untilArrivalSeconds;
    double waitSeconds;
    double runSeconds;
    /** How long its work so far would have taken at its preferred size, by its speed-up curve. */
    double staticSeconds;

    int resizes;

    JobRecord(String digest, double untilArrivalSeconds) {
        this.digest = digest;
        this.untilArrivalSeconds = untilArrivalSeconds;
    }

    /** Throws an IllegalArgumentException for words that {@link #format} did not write. */
    static JobRecord parse(List<String> words) {
        if (words.size() != 7) {
            throw new IllegalArgumentException();
        }
        JobRecord record = new JobRecord(words.get(0), secondsOf(words.get(2)));
        record.status = words.get(1).equals("-") ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(words.get(1)));
        record.waitSeconds = secondsOf(words.get(3));
        record.runSeconds = secondsOf(words.get(4));
        record.staticSeconds = secondsOf(words.get(5));
        record.resizes = Integer.parseInt(words.get(6));
        return record;
    }

    String format() {
        return String.format(
                Locale.ROOT,
                "%s %s %.3f %.3f %.3f %.3f %d",
                digest,
                status.isPresent() ? status.getAsInt() : "-",
                untilArrivalSeconds,
                waitSeconds,
                runSeconds,
                staticSeconds,
                resizes);
    }

    boolean hasSucceeded() {
        return status.orElse(-1) == 0;
    }

    boolean hasFailed() {
        return status.isPresent() && !hasSucceeded() && status.getAsInt() != ExitStatus.RESUMABLE;
    }

    double slowdown() {
        return staticSeconds == 0 ? 1 : (waitSeconds + runSeconds) / staticSeconds;
    }

    private static double secondsOf(String word) {
        if (!word.matches("\\d{1,15}\\.\\d+")) {
            throw new IllegalArgumentException();
        }
        return Double.parseDouble(word);
    }
}
