package dev.offload.internal.recovery;

import dev.offload.internal.recovery.Version.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The coordinator's part for resident data: what tasks and events mean for versions. */
final class Residents implements DataEvent.Handler {
    private final Placement placement;
    final Versions versions;
    private final Transfers transfers;
    final Checkpoints checkpoints;
    private final Consumer<Effect> effects;

    Residents(Placement placement, CheckpointInterval interval, RunClock clock, Consumer<Effect> effects) {
        this.placement = placement;
        this.effects = effects;
        versions = new Versions(effects);
        transfers = new Transfers(versions, placement, effects);
        checkpoints = new Checkpoints(versions, transfers, interval, clock);
    }

    @Override
    public void onCreated(DataEvent.Created event) {
        Version version = versions.create(event.version(), event.bytes());
        version.written = true;
        version.onHost = true;
    }

    @Override
    public void onDerived(DataEvent.Derived event) {
        versions.derive(event.task(), event.uses());
        if (event.finishedBefore()) {
            markWritten(event.uses(), 0);
        }
    }

    @Override
    public void onLineageFull(DataEvent.LineageFull event) {
        checkpoints.setLineageFull(event.full());
    }

    @Override
    public void onUnrecoverable(DataEvent.Unrecoverable event) {
        giveUp(event.version(), event.thrown());
    }

    @Override
    public void onOfVersion(DataEvent.OfVersion event) {
        on(event.what(), versions.find(event.version()));
    }

    void onGained(Rank rank, long version, long bytes) {
        transfers.onGained(rank, version, bytes);
    }

    void onHandedOver(Rank rank, RankReport.HandedOver report) {
        transfers.onHandedOver(rank, report);
        Optional.ofNullable(versions.find(report.version())).ifPresent(checkpoints::giveUpIfLost);
    }

    void sweep() {
        checkpoints.sweep();
    }

    void onSubmitted(TaskNode task) {
        for (Use use : task.needs.uses()) {
            if (use.reads()) {
                Version from = versions.get(use.from());
                from.users++;
                from.readers += task.isReaderOf(use) ? 1 : 0;
            }
        }
    }

    /** Comes before the task's dependants are ready. */
    void onSettled(TaskNode task, boolean completed, long elapsedNanos) {
        if (task.reserved != null) {
            placement.unpark(task);
        }
        // First, because an output that was dropped meanwhile may need another rebuild.
        if (task.isRebuild()) {
            versions.onRebuildEnded(-task.id);
        }
        if (completed) {
            markWritten(task.needs.uses(), elapsedNanos);
        }
        for (Use use : task.needs.uses()) {
            if (use.reads()) {
                Version from = versions.get(use.from());
                from.readers -= task.isReaderOf(use) ? 1 : 0;
                if (from.readers == 0) {
                    transfers.wake(from);
                }
                release(from);
            }
        }
    }

    /** The versions that the task reads on its rank, in the order of its uses. */
    List<Version> copiesNeededBy(TaskNode task) {
        List<Version> needed = new ArrayList<>(task.needs.uses().size());
        for (Use use : task.needs.uses()) {
            if (use.reads() && !use.mapped()) {
                needed.add(versions.get(use.from()));
            }
        }
        return needed;
    }

    @Nullable
    Payload spoilerOf(TaskNode task) {
        for (Use use : task.needs.uses()) {
            Payload spoiler = use.reads() ? versions.get(use.from()).spoiledBy : null;
            if (spoiler != null) {
                return spoiler;
            }
        }
        return null;
    }

    /** Sets in motion what the task needs on any rank. Returns false, with the task parked, if it must wait for that. */
    boolean prepare(TaskNode task) {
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
    boolean prepareFor(TaskNode task, Rank rank) {
        Version awaited = null;
        for (Version version : copiesNeededBy(task)) {
            if (!version.isOn(rank) && !version.onHost) {
                version.awaitedOnHost = true;
                transfers.bringToHost(version);
                awaited = version;
            }
        }
        return proceedOrPark(task, awaited);
    }

    Grant grant(Attempt attempt) {
        List<Grant.Source> sources = new ArrayList<>();
        for (Use use : attempt.task.needs.uses()) {
            sources.add(use.reads() && !use.mapped() ? sourceOf(use, attempt) : Grant.Source.NONE);
        }
        return new Grant(attempt.rank.slot, sources, null);
    }

    /** The rank is rid of the attempt, and has said what became of its copies. */
    void onAttemptOver(Attempt attempt, boolean counts) {
        for (Version version : attempt.consumed) {
            version.consumedOn = null;
        }
        for (Use use : attempt.task.needs.uses()) {
            Version to = counts || !use.writes() ? null : versions.find(use.to());
            if (to != null && !to.written && to.isOn(attempt.rank)) {
                versions.drop(to, attempt.rank);
            }
        }
        attempt.consumed.forEach(this::reconsider);
    }

    /** Moves off the rank all that it has, and all that it gets from now on. */
    void empty(Rank rank, @Nullable Rank heir) {
        rank.emptying = true;
        rank.heir = heir;
        rank.holdings.all().forEach(transfers::advance);
    }

    void onRankGone(Rank rank) {
        transfers.forget(rank).forEach(this::reconsider);
    }

    private void reconsider(Version version) {
        if (versions.find(version.id) != null) {
            transfers.advance(version);
            checkpoints.giveUpIfLost(version);
        }
    }

    private void on(DataEvent.OfVersion.What what, @Nullable Version version) {
        if (version == null) {
            return;
        }
        switch (what) {
            case HELD -> version.users++;
            case RELEASED -> release(version);
            case PINNED -> version.heirs++;
            case UNPINNED -> versions.releaseHeir(version);
            case WANTED -> {
                version.delivery = Progress.ASKED;
                version.awaitedOnHost = true;
                transfers.advance(version);
            }
            case TO_STORE -> {
                version.awaitedOnHost = true;
                checkpoints.store(version);
            }
            case STORED -> checkpoints.onStored(version);
            case MAPPED -> {
                version.map = Progress.DONE;
                transfers.wake(version);
            }
        }
    }

    void giveUp(long id, Payload thrown) {
        Version version = versions.find(id);
        if (version != null && !version.onHost) {
            version.spoiledBy = thrown;
            Lineage lineage = version.lineage;
            List.copyOf(version.holders).forEach(holder -> versions.drop(version, holder));
            effects.accept(new DataEffect.GiveUp(version.id, thrown));
            reconsider(version);
            if (lineage != null) {
                versions.onRebuildEnded(lineage.task);
            }
        }
    }

    private void release(Version version) {
        if (version.users == 1) {
            checkpoints.onUnused(version);
        }
        versions.releaseUser(version);
    }

    private void markWritten(List<Use> uses, long elapsedNanos) {
        List<Version> outputs = new ArrayList<>(1);
        for (Use use : uses) {
            Version to = versions.find(use.to());
            if (to != null) {
                versions.onWritten(to);
                outputs.add(to);
            }
        }
        checkpoints.onWritten(outputs, elapsedNanos);
        outputs.forEach(transfers::advance);
    }

    private boolean mustWait(TaskNode task, Use use, Version from) {
        if (use.writes() && !task.isRebuild() && from.readers > 0) {
            return true;
        }
        if (!use.reads()) {
            return false;
        }
        if (use.mapped()) {
            if (from.map == Progress.NONE || from.map == Progress.ASKED) {
                from.map = Progress.ASKED;
                from.awaitedOnHost = true;
                transfers.seek(from);
            }
            return from.map != Progress.DONE;
        }
        if (from.isLost()) {
            versions.rebuild(from);
            return true;
        }
        Rank sender = from.fetchingFrom;
        return from.arrivingAt != null || (sender != null && (use.writes() || sender.emptying));
    }

    private static boolean proceedOrPark(TaskNode task, @Nullable Version awaited) {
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
        if (!use.writes() || from.users > 1 || from.consumedOn != null) {
            return Grant.Source.RANK;
        }
        attempt.consume(from);
        return Grant.Source.RANK_IN_PLACE;
    }
}
