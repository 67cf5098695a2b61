package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.data.Version.Progress;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.AvailableRanks;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.ReadyTasks;
import dev.offload.internal.recovery.state.RunClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The coordinator's part for resident data: what events, tasks and ranks mean for versions. */
public final class Residents implements DataEvent.Handler {
    public final ResidentInputs inputs;

    private final ReadyTasks ready;
    private final Versions versions;
    private final Transfers transfers;
    private final StorePolicy storePolicy;
    private final Consumer<Effect> effects;

    public Residents(
            ReadyTasks ready,
            AvailableRanks available,
            YoungDalyInterval interval,
            RunClock clock,
            Consumer<Effect> effects) {
        this.ready = ready;
        this.effects = effects;
        versions = new Versions(effects);
        transfers = new Transfers(versions, ready, available, effects);
        storePolicy = new StorePolicy(versions, transfers, interval, clock);
        inputs = new ResidentInputs(versions, transfers, storePolicy);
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
        storePolicy.setLineageFull(event.full());
    }

    @Override
    public void onUnrecoverable(DataEvent.Unrecoverable event) {
        giveUp(event.version(), event.thrown());
    }

    @Override
    public void onOfVersion(DataEvent.OfVersion event) {
        on(event.what(), versions.find(event.version()));
    }

    public void onGained(Rank rank, long version, long bytes) {
        transfers.onGained(rank, version, bytes);
    }

    public void onHandedOver(Rank rank, RankReport.HandedOver report) {
        transfers.onHandedOver(rank, report);
        Optional.ofNullable(versions.find(report.version())).ifPresent(storePolicy::giveUpIfLost);
    }

    public void sweep() {
        storePolicy.sweep();
    }

    public void onSubmitted(PendingTask task) {
        for (Use use : task.needs.uses()) {
            if (use.reads()) {
                Version from = versions.get(use.from());
                from.users++;
                from.readers += onlyReads(task, use) ? 1 : 0;
            }
        }
    }

    /** Comes before the task's dependants are ready. */
    public void onSettled(PendingTask task, boolean completed, long elapsedNanos) {
        if (task.hasReservation()) {
            ready.unpark(task);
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
                from.readers -= onlyReads(task, use) ? 1 : 0;
                if (from.readers == 0) {
                    transfers.wake(from);
                }
                release(from);
            }
        }
    }

    /** The rank is rid of the attempt, and has said what became of its copies. */
    public void onAttemptOver(Attempt attempt, boolean counts) {
        List<Version> changed = new ArrayList<>(1);
        for (Use use : attempt.task.needs.uses()) {
            Version from = use.reads() && use.writes() ? versions.find(use.from()) : null;
            if (from != null && from.changedBy == attempt) {
                from.changedBy = null;
                changed.add(from);
            }
        }
        for (Use use : attempt.task.needs.uses()) {
            Version to = counts || !use.writes() ? null : versions.find(use.to());
            if (to != null && !to.written && to.isOn(attempt.rank)) {
                versions.drop(to, attempt.rank);
            }
        }
        changed.forEach(this::reconsider);
    }

    /**
     * Moves off the rank all that it has, and all that it gets from now on. Without a destination, any rank will do.
     */
    public void emptyInto(Rank rank, @Nullable Rank destination) {
        versions.on(rank).destination = destination;
        empty(rank);
    }

    /** The same, to the destination that it may have already. */
    public void empty(Rank rank) {
        Holdings holdings = versions.on(rank);
        holdings.emptying = true;
        holdings.all().forEach(transfers::advance);
    }

    /** A rank that is leaving goes on being emptied, into any rank. */
    public void endMigration(Rank from) {
        Holdings holdings = versions.on(from);
        holdings.emptying = from.isLeaving();
        holdings.destination = null;
    }

    public boolean isEmptying(Rank rank) {
        return versions.on(rank).emptying;
    }

    /** Whether the rank has no copy, and none is on its way there. */
    public boolean isEmpty(Rank rank) {
        return versions.on(rank).isEmpty();
    }

    public boolean isReceiving(Rank rank) {
        return !versions.on(rank).arriving.isEmpty();
    }

    public int versionsToSend(Rank rank) {
        Holdings holdings = versions.on(rank);
        return holdings.fetching.size() + holdings.unasked.size();
    }

    public long bytesOn(Rank rank) {
        return versions.on(rank).bytes();
    }

    public void onRankGone(Rank rank) {
        transfers.forget(rank).forEach(this::reconsider);
    }

    private void reconsider(Version version) {
        if (versions.find(version.id) != null) {
            transfers.advance(version);
            storePolicy.giveUpIfLost(version);
        }
    }

    private void on(DataEvent.OfVersion.What what, @Nullable Version version) {
        if (version == null) {
            return;
        }
        switch (what) {
            case HELD -> version.users++;
            case RELEASED -> release(version);
            case PINNED -> version.pins++;
            case UNPINNED -> versions.unpin(version);
            case WANTED -> {
                version.delivery = Progress.ASKED;
                version.awaitedOnHost = true;
                transfers.advance(version);
            }
            case TO_STORE -> {
                version.awaitedOnHost = true;
                storePolicy.store(version);
            }
            case STORED -> storePolicy.onStored(version);
            case MAPPED -> {
                version.map = Progress.DONE;
                transfers.wake(version);
            }
        }
    }

    public void giveUp(long id, Payload thrown) {
        Version version = versions.find(id);
        if (version != null && !version.onHost) {
            version.givenUpFor = thrown;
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
            storePolicy.onUnused(version);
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
        storePolicy.onWritten(outputs, elapsedNanos);
        outputs.forEach(transfers::advance);
    }

    private static boolean onlyReads(PendingTask task, Use use) {
        return !use.writes() && !task.isRebuild();
    }
}
