package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts who needs each version, and frees what nobody does. */
final class Versions {
    private final Map<Long, Version> byId = new HashMap<>();
    private final Map<Long, Lineage> replays = new HashMap<>();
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
                from.heirs++;
                lineage.inputs.add(from);
            }
            if (use.writes()) {
                Version to = create(use.to(), from.bytes);
                to.lineage = lineage;
                lineage.holds++;
                to.fallback = from;
                from.heirs++;
            }
        }
    }

    void onWritten(Version version) {
        version.written = true;
        Version fallback = version.fallback;
        if (fallback != null) {
            version.fallback = null;
            releaseHeir(fallback);
        }
    }

    /** Has the version's writer run again, unless that is under way. */
    void rebuild(Version version) {
        Lineage lineage = requireNonNull(version.lineage);
        if (!lineage.replaying) {
            lineage.replaying = true;
            lineage.holds++;
            replays.put(lineage.task, lineage);
            effects.accept(new DataEffect.Rebuild(lineage.task));
        }
    }

    void onRebuildEnded(long task) {
        Lineage lineage = replays.remove(task);
        if (lineage != null) {
            lineage.replaying = false;
            releaseHeirs(release(lineage));
        }
    }

    void cutLineage(Version version) {
        Lineage lineage = version.lineage;
        version.lineage = null;
        releaseHeirs(release(lineage));
    }

    void releaseUser(Version version) {
        version.users--;
        version.heirs++;
        if (version.users == 0) {
            version.awaitedOnHost = false;
        }
        releaseHeir(version);
    }

    void releaseHeir(Version version) {
        releaseHeirs(List.of(version));
    }

    void drop(Version version, Rank rank) {
        rank.holdings.remove(version);
        effects.accept(new DataEffect.Drop(rank.id, version.id));
    }

    /** Frees the copies of a version that nothing uses. A checkpoint may still have to fetch one. */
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
    private void releaseHeirs(List<Version> released) {
        Deque<Version> queue = new ArrayDeque<>(released);
        while (!queue.isEmpty()) {
            Version version = queue.remove();
            version.heirs--;
            trim(version);
            if (version.users == 0 && version.heirs == 0) {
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
