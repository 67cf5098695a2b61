package dev.offload.internal.recovery.data;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts who needs each version, knows which ranks have it, and frees what nobody needs. */
final class Versions {
    private final Map<Long, Version> byId = new HashMap<>();
    private final Map<Long, Lineage> rebuilds = new HashMap<>();
    private final Map<Rank, Holdings> byRank = new HashMap<>();
    private final Consumer<Effect> effects;

    Versions(Consumer<Effect> effects) {
        this.effects = effects;
    }

    @Nullable
    Version find(long id) {
        return byId.get(id);
    }

    Version get(long id) {
        return requireNonNull(byId.get(id));
    }

    /** A rank that has ended has nothing. */
    Holdings on(Rank rank) {
        return rank.hasEnded() ? new Holdings(rank) : byRank.computeIfAbsent(rank, Holdings::new);
    }

    /** Returns what a rank had when it ended. */
    Holdings remove(Rank rank) {
        return requireNonNullElseGet(byRank.remove(rank), () -> new Holdings(rank));
    }

    /** Its one user is the resident's handle. */
    Version create(long id, long bytes) {
        Version version = new Version(id, bytes);
        version.users = 1;
        byId.put(id, version);
        return version;
    }

    /** Makes the versions that a call will write. */
    void derive(long task, List<Use> uses) {
        Lineage lineage = new Lineage(task);
        for (Use use : uses) {
            Version from = get(use.from());
            if (use.reads()) {
                from.pins++;
                lineage.inputs.add(from);
            }
            if (use.writes()) {
                Version to = create(use.to(), from.bytes);
                to.lineage = lineage;
                lineage.holds++;
                to.fallback = from;
                from.pins++;
            }
        }
    }

    void onWritten(Version version) {
        version.written = true;
        Version fallback = version.fallback;
        if (fallback != null) {
            version.fallback = null;
            unpin(fallback);
        }
    }

    /** Has the version's writer run again, unless that is under way. */
    void rebuild(Version version) {
        Lineage lineage = requireNonNull(version.lineage);
        if (!lineage.rebuilding) {
            lineage.rebuilding = true;
            lineage.holds++;
            rebuilds.put(lineage.task, lineage);
            effects.accept(new DataEffect.Rebuild(lineage.task));
        }
    }

    void onRebuildEnded(long task) {
        Lineage lineage = rebuilds.remove(task);
        if (lineage != null) {
            lineage.rebuilding = false;
            unpinAll(release(lineage));
        }
    }

    void cutLineage(Version version) {
        Lineage lineage = version.lineage;
        version.lineage = null;
        unpinAll(release(lineage));
    }

    void releaseUser(Version version) {
        version.users--;
        version.pins++;
        if (version.users == 0) {
            version.awaitedOnHost = false;
        }
        unpin(version);
    }

    void unpin(Version version) {
        unpinAll(List.of(version));
    }

    void drop(Version version, Rank rank) {
        on(rank).remove(version);
        effects.accept(new DataEffect.Drop(rank.id, version.id));
    }

    /** Frees the copies of a version that nothing uses. One may still have to be fetched, to be stored. */
    void trim(Version version) {
        if (version.users > 0 || version.store == Version.Progress.ASKED) {
            return;
        }
        while (!version.holders.isEmpty()) {
            drop(version, version.holders.get(0));
        }
        boolean rebuildable = version.lineage != null && version.store == Version.Progress.NONE;
        if (version.onHost && (rebuildable || version.store == Version.Progress.DONE)) {
            version.onHost = !rebuildable;
            effects.accept(new DataEffect.Uncache(version.id));
        }
    }

    /** Without recursion: a lineage may be very long. */
    private void unpinAll(List<Version> released) {
        Deque<Version> queue = new ArrayDeque<>(released);
        while (!queue.isEmpty()) {
            Version version = queue.remove();
            version.pins--;
            trim(version);
            if (version.users == 0 && version.pins == 0) {
                byId.remove(version.id);
                effects.accept(new DataEffect.Free(version.id));
                queue.addAll(release(version.lineage));
                if (version.fallback != null) {
                    queue.add(version.fallback);
                }
            }
        }
    }

    /** Returns the versions that it no longer holds. */
    private List<Version> release(@Nullable Lineage lineage) {
        if (lineage == null || --lineage.holds > 0) {
            return List.of();
        }
        effects.accept(new DataEffect.ForgetWriter(lineage.task));
        return lineage.inputs;
    }
}
