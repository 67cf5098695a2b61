package dev.offload.internal.recovery.data;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.data.Version.Progress;
import dev.offload.internal.recovery.state.RunClock;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Decides when a version is stored. That cuts its lineage, and so frees the stored copies before it. */
final class StorePolicy {
    private static final long SWEEP_NANOS = 50_000_000;

    /** The versions in use that only a rebuild could bring back. */
    private final Set<Version> unstored = new LinkedHashSet<>();

    private final Versions versions;
    private final Transfers transfers;
    private final YoungDalyInterval interval;
    private final RunClock clock;
    private long sweptAtNanos;
    private int underWay;
    private boolean lineageFull;

    StorePolicy(Versions versions, Transfers transfers, YoungDalyInterval interval, RunClock clock) {
        this.versions = versions;
        this.transfers = transfers;
        this.interval = interval;
        this.clock = clock;
    }

    void setLineageFull(boolean full) {
        lineageFull = full;
    }

    /** Comes before the next writer can change the outputs in place. */
    void onWritten(List<Version> outputs, long elapsedNanos) {
        for (Version output : outputs) {
            if (output.lineage != null && output.store == Progress.NONE) {
                output.unstoredSinceNanos = clock.nowNanos() - elapsedNanos;
                for (Version input : output.lineage.inputs) {
                    output.unstoredSinceNanos = Math.min(output.unstoredSinceNanos, input.unstoredSinceNanos);
                }
                unstored.add(output);
            }
        }
        storeThoseDue(outputs);
    }

    /** Whether a version that is being written may be due by the time that it is. */
    boolean willBeDue(Version version, long writerNanos) {
        long since = clock.nowNanos();
        for (Version input : requireNonNull(version.lineage).inputs) {
            since = Math.min(since, input.unstoredSinceNanos);
        }
        return lineageFull || clock.nowNanos() + writerNanos - since >= interval.nanosFor(version.bytes);
    }

    void onUnused(Version version) {
        unstored.remove(version);
    }

    void sweep() {
        if (!unstored.isEmpty() && clock.nowNanos() - sweptAtNanos >= SWEEP_NANOS) {
            sweptAtNanos = clock.nowNanos();
            storeThoseDue(List.copyOf(unstored));
        }
    }

    void store(Version version) {
        if (version.store == Progress.NONE) {
            version.store = Progress.ASKED;
            version.storeAskedAtNanos = clock.nowNanos();
            version.unstoredSinceNanos = Version.STORED;
            version.pins++;
            underWay++;
            unstored.remove(version);
        }
        transfers.advance(version);
    }

    void onStored(Version version) {
        boolean asked = version.store != Progress.NONE;
        version.store = Progress.DONE;
        version.onHost = true;
        version.unstoredSinceNanos = Version.STORED;
        unstored.remove(version);
        versions.cutLineage(version);
        if (asked) {
            interval.onWritten(version.bytes, clock.nowNanos() - version.storeAskedAtNanos);
            underWay--;
            versions.unpin(version);
        }
    }

    /** A version is not rebuilt just to be stored: the next one that is written is due instead. */
    void giveUpIfLost(Version version) {
        boolean hopeless = version.givenUpFor != null || (version.isLost() && !version.awaitedOnHost);
        if (version.store == Progress.ASKED && hopeless) {
            version.store = Progress.NONE;
            version.unstoredSinceNanos = 0;
            underWay--;
            versions.unpin(version);
        }
    }

    /** One batch at a time, so that a slow disk cannot fill the host's memory. */
    private void storeThoseDue(List<Version> candidates) {
        if (underWay > 0) {
            return;
        }
        for (Version version : candidates) {
            if (version.users == 0 || version.givenUpFor != null) {
                unstored.remove(version);
            } else if (unstored.contains(version) && !version.isLost() && isDue(version)) {
                store(version);
            }
        }
    }

    private boolean isDue(Version version) {
        return lineageFull || clock.nowNanos() - version.unstoredSinceNanos >= interval.nanosFor(version.bytes);
    }
}
