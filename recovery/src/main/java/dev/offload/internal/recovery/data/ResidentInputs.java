package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Gets the versions that a task reads to a rank, and says where its attempt finds them. Placement asks this. */
public final class ResidentInputs {
    private final Versions versions;
    private final Transfers transfers;
    private final StorePolicy storePolicy;

    ResidentInputs(Versions versions, Transfers transfers, StorePolicy storePolicy) {
        this.versions = versions;
        this.transfers = transfers;
        this.storePolicy = storePolicy;
    }

    /** In the order of the task's uses. */
    public NeededCopies copiesNeededBy(PendingTask task) {
        List<Version> needed = new ArrayList<>(task.needs.uses().size());
        for (Use use : task.needs.uses()) {
            if (use.reads() && !use.mapped()) {
                needed.add(versions.get(use.from()));
            }
        }
        return new NeededCopies(needed);
    }

    /** Null unless the task reads a version that can no longer be had. */
    public @Nullable Failure failureOf(PendingTask task) {
        for (Use use : task.needs.uses()) {
            Payload thrown = use.reads() ? versions.get(use.from()).givenUpFor : null;
            if (thrown != null) {
                return new Failure.ResidentLost(thrown);
            }
        }
        return null;
    }

    /**
     * Sets in motion what the task needs on any rank. Returns false, with the task parked, if it must wait for that.
     */
    public boolean prepare(PendingTask task) {
        Version awaited = null;
        for (Use use : task.needs.uses()) {
            Version from = versions.find(use.from());
            if (from != null && mustWait(task, use, from)) {
                awaited = from;
            }
        }
        return proceedOrPark(task, awaited);
    }

    /** The same for what it needs on this rank. */
    public boolean prepareFor(PendingTask task, Rank rank) {
        Version awaited = null;
        for (Version version : copiesNeededBy(task).versions) {
            if (!version.isOn(rank) && !version.onHost) {
                version.awaitedOnHost = true;
                transfers.bringToHost(version);
                awaited = version;
            }
        }
        return proceedOrPark(task, awaited);
    }

    public Grant grant(Attempt attempt) {
        List<Grant.Source> sources = new ArrayList<>();
        for (Use use : attempt.task.needs.uses()) {
            sources.add(use.reads() && !use.mapped() ? sourceOf(use, attempt) : Grant.Source.NONE);
        }
        return new Grant(attempt.rank.slot, sources, null);
    }

    /** The unfinished task that makes a version which this one is to change. */
    public OptionalLong previousWriterOf(PendingTask task) {
        for (Use use : task.needs.uses()) {
            Version from = use.reads() && use.writes() ? versions.get(use.from()) : null;
            if (from != null && !from.written && from.lineage != null) {
                return OptionalLong.of(from.lineage.task);
            }
        }
        return OptionalLong.empty();
    }

    /** Whether the task will have all its inputs on the rank of the previous writer, once that has returned. */
    public boolean areAllThereAfter(PendingTask task, Attempt previous) {
        int fromPrevious = 0;
        for (Use use : task.needs.uses()) {
            Version from = versions.find(use.from());
            if (from == null || use.mapped() || (use.writes() && from.readers > 0)) {
                return false;
            }
            if (!from.written && from.lineage != null && from.lineage.task == previous.task.id) {
                fromPrevious++;
                if (use.writes() && !mayChangeInPlace(from, previous.rank)) {
                    return false;
                }
            } else if (use.writes() || !from.written || !from.isOn(previous.rank)) {
                return false;
            }
        }
        // Any further input is another task, or the previous writer's result, which has to come through the host.
        return fromPrevious == task.missingInputs();
    }

    /** For an attempt of which {@link #areAllThereAfter} holds. */
    public Grant grantPipelined(Attempt attempt) {
        List<Grant.Source> sources = new ArrayList<>();
        for (Use use : attempt.task.needs.uses()) {
            if (use.reads() && use.writes()) {
                versions.get(use.from()).changedBy = attempt;
            }
            sources.add(
                    !use.reads() ? Grant.Source.NONE : use.writes() ? Grant.Source.RANK_IN_PLACE : Grant.Source.RANK);
        }
        return new Grant(attempt.rank.slot, sources, null);
    }

    private boolean mayChangeInPlace(Version version, Rank rank) {
        return version.users == 1
                && version.changedBy == null
                && !storePolicy.willBeDue(version, rank.attempts.lastElapsedNanos());
    }

    private boolean mustWait(PendingTask task, Use use, Version from) {
        if (use.writes() && !task.isRebuild() && from.readers > 0) {
            return true;
        }
        if (!use.reads()) {
            return false;
        }
        if (use.mapped()) {
            if (from.map == Version.Progress.NONE || from.map == Version.Progress.ASKED) {
                from.map = Version.Progress.ASKED;
                from.awaitedOnHost = true;
                transfers.seek(from);
            }
            return from.map != Version.Progress.DONE;
        }
        if (from.isLost()) {
            versions.rebuild(from);
            return true;
        }
        Rank sender = from.fetchingFrom;
        return from.arrivingAt != null || (sender != null && (use.writes() || versions.on(sender).emptying));
    }

    private static boolean proceedOrPark(PendingTask task, @Nullable Version awaited) {
        if (awaited != null) {
            awaited.parked.add(task);
        }
        return awaited == null;
    }

    private Grant.Source sourceOf(Use use, Attempt attempt) {
        Version from = versions.get(use.from());
        if (!from.isOn(attempt.rank)) {
            return Grant.Source.HOST;
        }
        if (!use.writes() || from.users > 1 || from.changedBy != null) {
            return Grant.Source.RANK;
        }
        from.changedBy = attempt;
        return Grant.Source.RANK_IN_PLACE;
    }
}
