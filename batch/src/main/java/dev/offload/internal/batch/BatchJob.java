package dev.offload.internal.batch;

import org.jspecify.annotations.Nullable;

/** A job as this command has it. */
final class BatchJob {
    final JobSpec spec;
    final JobRecord record;

    boolean submitted;
    /** What it may be using: while it changes size, the larger of the two sets. */
    Slots held = Slots.NONE;
    /** What it is changing to. */
    @Nullable
    Slots next;
    /** It has refused a resize, and keeps what it holds until it ends. */
    boolean stuck;

    BatchJob(JobSpec spec, JobRecord record) {
        this.spec = spec;
        this.record = record;
    }

    boolean isRunning() {
        return !held.equals(Slots.NONE);
    }

    boolean isToCome() {
        return !submitted && record.status.isEmpty();
    }

    /** One that has passed its estimate is expected to end at any moment. */
    double remainingSeconds() {
        return Math.max(Math.min(1, spec.estimateSeconds()), spec.estimateSeconds() - record.staticSeconds);
    }

    void pass(double seconds) {
        if (isRunning()) {
            record.runSeconds += seconds;
            record.staticSeconds += seconds
                    * spec.speedup().at((double) held.count() / spec.sizes().preferred());
        } else if (record.status.isEmpty()) {
            double early = Math.min(seconds, record.untilArrivalSeconds);
            record.untilArrivalSeconds -= early;
            record.waitSeconds += seconds - early;
        }
    }

    String state() {
        if (next != null) {
            return "resizing";
        }
        if (isRunning()) {
            return "running";
        }
        if (record.status.isEmpty()) {
            return submitted ? "waiting" : "to come";
        }
        return record.hasSucceeded() ? "done" : record.hasFailed() ? "failed" : "given up";
    }
}
