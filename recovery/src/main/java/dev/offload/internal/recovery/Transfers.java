package dev.offload.internal.recovery;

import dev.offload.internal.recovery.Version.Progress;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves versions between the ranks and the host. All that travels from rank to rank passes the host. */
final class Transfers {
    private final Versions versions;
    private final Placement placement;
    private final Consumer<Effect> effects;

    Transfers(Versions versions, Placement placement, Consumer<Effect> effects) {
        this.versions = versions;
        this.placement = placement;
        this.effects = effects;
    }

    /** Takes the next step towards all that is wanted of a version. Call it after any change to one. */
    void advance(Version version) {
        seek(version);
        wake(version);
    }

    /** The same, without waking the tasks that wait for it. */
    void seek(Version version) {
        if (version.written && version.spoiledBy == null) {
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
            holder.holdings.unasked.add(version);
            askForMore(holder);
        } else if (version.awaitedOnHost) {
            versions.rebuild(version);
        }
    }

    void wake(Version version) {
        for (TaskNode task : version.parked) {
            placement.unpark(task);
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
        rank.holdings.add(version);
        versions.trim(version);
        advance(version);
    }

    /** The rank has sent a version, or no longer has it, or both. */
    void onHandedOver(Rank rank, RankReport.HandedOver news) {
        Version version = versions.find(news.version());
        Version fetched = rank.holdings.fetching.remove(news.version());
        if (fetched != null) {
            fetched.fetchingFrom = null;
        }
        askForMore(rank);
        if (!news.kept()) {
            endArrival(rank, news.version());
        }
        if (version == null) {
            return;
        }
        if (!news.kept()) {
            rank.holdings.remove(version);
        }
        if (news.value() != null && version.written && !version.onHost) {
            version.onHost = true;
            version.bytes = news.value().length();
            effects.accept(new DataEffect.Cache(version.id, rank.id, news.value(), news.devices()));
        }
        advance(version);
        versions.trim(version);
    }

    /** Returns the versions that the rank had, was sending or was getting. */
    Set<Version> forget(Rank rank) {
        Holdings holdings = rank.holdings;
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
            if (!holder.emptying || holder == version.consumedOn) {
                continue;
            }
            if (version.onHost) {
                versions.drop(version, holder);
                install(version, holder.heir != null ? holder.heir : placement.lightestIdleRank());
            } else {
                waits = true;
            }
        }
        return waits;
    }

    /** Without a rank to take it, it stays on the host until a task needs it. */
    private void install(Version version, @Nullable Rank rank) {
        if (rank != null && rank.takesWork() && !rank.emptying && !version.isOn(rank) && version.arrivingAt == null) {
            version.arrivingAt = rank;
            rank.holdings.arriving.put(version.id, version);
            effects.accept(new DataEffect.Install(rank.id, rank.slot, version.id));
        }
    }

    private void askForMore(Rank rank) {
        Holdings holdings = rank.holdings;
        while (holdings.fetching.size() < Holdings.MOST_FETCHES && !holdings.unasked.isEmpty()) {
            Version version = holdings.unasked.remove();
            holdings.fetching.put(version.id, version);
            effects.accept(new DataEffect.Fetch(rank.id, version.id));
        }
    }

    private static void endArrival(Rank rank, long id) {
        Version version = rank.holdings.arriving.remove(id);
        if (version != null) {
            version.arrivingAt = null;
        }
    }
}
