package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.data.Version.Progress;
import dev.offload.internal.recovery.state.AvailableRanks;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.ReadyTasks;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves versions between the ranks and the host. All that travels from rank to rank passes the host. */
final class Transfers {
    private final Versions versions;
    private final ReadyTasks ready;
    private final AvailableRanks available;
    private final Consumer<Effect> effects;

    Transfers(Versions versions, ReadyTasks ready, AvailableRanks available, Consumer<Effect> effects) {
        this.versions = versions;
        this.ready = ready;
        this.available = available;
        this.effects = effects;
    }

    /** Takes the next step towards all that is wanted of a version. Call it after any change to one. */
    void advance(Version version) {
        seek(version);
        wake(version);
    }

    /** The same, without waking the tasks that wait for it. */
    void seek(Version version) {
        if (version.written && version.givenUpFor == null) {
            boolean awaitedByMove = moveOffEmptyingRanks(version);
            if (version.onHost) {
                serveFromHost(version);
            } else if (awaitedByMove || version.awaitedOnHost || version.store == Progress.ASKED) {
                bringToHost(version);
            }
        }
    }

    void bringToHost(Version version) {
        Rank holder = version.anyHolder();
        if (version.fetchingFrom != null) {
            return;
        }
        if (holder != null) {
            version.fetchingFrom = holder;
            versions.on(holder).unasked.add(version);
            askForMore(holder);
        } else if (version.awaitedOnHost) {
            versions.rebuild(version);
        }
    }

    void wake(Version version) {
        for (PendingTask task : version.parked) {
            ready.unpark(task);
        }
        version.parked.clear();
    }

    void onGained(Rank rank, long id, long bytes) {
        Version version = versions.find(id);
        endArrival(rank, id);
        if (version == null) {
            effects.accept(new DataEffect.Drop(rank.id, id));
            return;
        }
        version.bytes = bytes;
        versions.on(rank).add(version);
        versions.trim(version);
        advance(version);
    }

    /** The rank has sent a version, or no longer has it, or both. */
    void onHandedOver(Rank rank, RankReport.HandedOver report) {
        Version version = versions.find(report.version());
        Version fetched = versions.on(rank).fetching.remove(report.version());
        if (fetched != null) {
            fetched.fetchingFrom = null;
        }
        askForMore(rank);
        if (!report.kept()) {
            endArrival(rank, report.version());
        }
        if (version == null) {
            return;
        }
        if (!report.kept()) {
            versions.on(rank).remove(version);
        }
        if (report.value() != null && version.written && !version.onHost) {
            version.onHost = true;
            version.bytes = report.value().length();
            effects.accept(new DataEffect.Cache(version.id, rank.id, report.value(), report.devices()));
        }
        advance(version);
        versions.trim(version);
    }

    /** Returns the versions that the rank had, was sending or was getting. */
    Set<Version> forget(Rank rank) {
        Holdings holdings = versions.remove(rank);
        Set<Version> touched = new LinkedHashSet<>(holdings.all());
        touched.forEach(holdings::remove);
        for (Collection<Version> moving :
                List.of(holdings.fetching.values(), holdings.unasked, holdings.arriving.values())) {
            touched.addAll(moving);
            moving.clear();
        }
        for (Version version : touched) {
            version.fetchingFrom = version.fetchingFrom == rank ? null : version.fetchingFrom;
            version.arrivingAt = version.arrivingAt == rank ? null : version.arrivingAt;
        }
        return touched;
    }

    private void serveFromHost(Version version) {
        version.awaitedOnHost = false;
        if (version.delivery == Progress.ASKED) {
            version.delivery = Progress.NONE;
            effects.accept(new DataEffect.Deliver(version.id));
        }
        if (version.store == Progress.ASKED) {
            version.store = Progress.UNDER_WAY;
            effects.accept(new DataEffect.Store(version.id));
        }
        if (version.map == Progress.ASKED) {
            version.map = Progress.UNDER_WAY;
            effects.accept(new DataEffect.WriteForMapping(version.id));
        }
    }

    /** A copy is dropped only once the host has it. Returns whether one still waits for that. */
    private boolean moveOffEmptyingRanks(Version version) {
        boolean waits = false;
        for (int i = version.holders.size() - 1; i >= 0; i--) {
            Rank holder = version.holders.get(i);
            Holdings holdings = versions.on(holder);
            if (!holdings.emptying || version.isChangingOn(holder)) {
                continue;
            }
            if (version.onHost) {
                versions.drop(version, holder);
                install(version, holdings.destination != null ? holdings.destination : lightestIdleRank());
            } else {
                waits = true;
            }
        }
        return waits;
    }

    private @Nullable Rank lightestIdleRank() {
        return available.idle.newest(Integer.MAX_VALUE, rank -> !versions.on(rank).emptying).stream()
                .min(Comparator.comparingLong(rank ->
                        versions.on(rank).bytes() + versions.on(rank).arriving.size()))
                .orElse(null);
    }

    /** Without a rank to take it, it stays on the host until a task needs it. */
    private void install(Version version, @Nullable Rank rank) {
        if (rank != null
                && rank.takesWork()
                && !versions.on(rank).emptying
                && !version.isOn(rank)
                && version.arrivingAt == null) {
            version.arrivingAt = rank;
            versions.on(rank).arriving.put(version.id, version);
            effects.accept(new DataEffect.Install(rank.id, rank.slot, version.id));
        }
    }

    private void askForMore(Rank rank) {
        Holdings holdings = versions.on(rank);
        while (holdings.fetching.size() < Holdings.MOST_FETCHES && !holdings.unasked.isEmpty()) {
            Version version = holdings.unasked.remove();
            holdings.fetching.put(version.id, version);
            effects.accept(new DataEffect.Fetch(rank.id, version.id));
        }
    }

    private void endArrival(Rank rank, long id) {
        Version version = versions.on(rank).arriving.remove(id);
        if (version != null) {
            version.arrivingAt = null;
        }
    }
}
