package dev.offload.internal.recovery.data;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts who needs each value, knows which ranks have it live, and frees what nobody needs. */
final class ValueTable {
    final Stores stores;

    /** How often a making has ceased to count. An attempt is void if that has happened to an input since it was sent. */
    long voidings;

    private final Map<Long, Value> byId = new HashMap<>();
    private final Map<Long, List<Value>> resultsByTask = new HashMap<>();
    private final Map<Rank, Holdings> byRank = new HashMap<>();

    /** The ranks whose live values are being moved off them. */
    private final Set<Rank> emptying = new HashSet<>();

    /** Values that nothing uses, whose bytes stay only because a lineage begins with them. */
    private final Map<Value, Long> keptForLineage = new HashMap<>();

    private final Consumer<Effect> effects;
    private long bytesKeptForLineage;

    ValueTable(Consumer<Effect> effects) {
        this.effects = effects;
        stores = new Stores(effects);
    }

    @Nullable
    Value find(long id) {
        return byId.get(keyOf(id));
    }

    Value get(long id) {
        return requireNonNull(byId.get(keyOf(id)));
    }

    boolean contains(Value value) {
        return byId.get(keyOf(value.id)) == value;
    }

    /** A task's large result, or those of a gang's members. */
    List<Value> resultsOf(long task) {
        return resultsByTask.isEmpty() ? List.of() : resultsByTask.getOrDefault(task, List.of());
    }

    long bytesKeptForLineage() {
        return bytesKeptForLineage;
    }

    /** A rank that has ended has nothing. */
    Holdings on(Rank rank) {
        return rank.hasEnded() ? new Holdings(rank) : byRank.computeIfAbsent(rank, Holdings::new);
    }

    void setEmptying(Rank rank, boolean isEmptying) {
        if (isEmptying && !rank.hasEnded()) {
            emptying.add(rank);
        } else {
            emptying.remove(rank);
        }
    }

    boolean isEmptying(Rank rank) {
        return emptying.contains(rank);
    }

    boolean isAnyRankEmptying() {
        return !emptying.isEmpty();
    }

    boolean hasResults() {
        return !resultsByTask.isEmpty();
    }

    /** Returns what a rank had when it ended. */
    Holdings remove(Rank rank) {
        emptying.remove(rank);
        return requireNonNullElseGet(byRank.remove(rank), () -> new Holdings(rank));
    }

    /** Its one user is a handle. */
    Value create(long id, long length) {
        Value value = new Value(id, length);
        value.users = 1;
        byId.put(keyOf(id), value);
        if (value.isResult()) {
            resultsByTask
                    .computeIfAbsent(ValueIds.makerOf(id), task -> new ArrayList<>(1))
                    .add(value);
        }
        return value;
    }

    /** Makes the versions that a call will write. */
    void derive(List<Use> uses) {
        int versions = 0;
        for (Use use : uses) {
            versions += use.writes() ? 1 : 0;
        }
        for (Use use : uses) {
            if (use.writes()) {
                Value from = get(use.from());
                Value to = create(use.to(), from.length);
                to.versionsOfMaker = versions;
                to.isResident = true;
                to.fallback = from;
                from.pins++;
            }
        }
    }

    /** A finished task's outputs need its inputs from now on, unless it cannot run again, or the journal has their bytes. */
    void onFinished(long task, List<Value> inputs, List<Value> outputs, boolean remakeable) {
        Lineage lineage = new Lineage(task, inputs, outputs);
        for (Value output : outputs) {
            if (remakeable && !(output.saved && output.isInline())) {
                output.lineage = lineage;
                lineage.holds++;
            }
        }
        if (lineage.isForgotten()) {
            effects.accept(new DataEffect.ForgetCall(task));
        } else {
            for (Value input : inputs) {
                input.pins++;
                input.consumers.add(lineage);
            }
        }
        for (Value output : outputs) {
            Value fallback = output.fallback;
            output.fallback = null;
            if (fallback != null) {
                unpin(fallback);
            }
        }
    }

    void cutLineage(Value value) {
        Lineage lineage = value.lineage;
        value.lineage = null;
        release(lineage);
    }

    void release(@Nullable Lineage lineage) {
        Deque<Value> inputs = new ArrayDeque<>(2);
        release(lineage, inputs);
        unpinAll(inputs);
    }

    void hold(Value value) {
        if (value.users++ == 0) {
            countAsKept(value, false);
        }
    }

    void release(Value value) {
        value.users--;
        if (value.users <= 1) {
            value.contendedSinceNanos = RunClock.NEVER;
        }
        if (value.users == 0) {
            value.awaitedSealed = false;
            value.wantedToRead = false;
            value.wantedSaved = false;
            value.wantedByProgram = false;
            value.pins++;
            unpin(value);
        }
    }

    void unpin(Value value) {
        Deque<Value> released = new ArrayDeque<>(2);
        released.add(value);
        unpinAll(released);
    }

    void drop(Value value, Rank rank) {
        on(rank).remove(value);
        effects.accept(new DataEffect.Drop(rank.id, value.id));
    }

    void dropEverywhere(Value value) {
        while (!value.ranks.isEmpty()) {
            drop(value, value.ranks.get(0));
        }
    }

    /** Frees the copies of a value that nothing uses, unless it is being written, or there is no other way back to it. */
    void trim(Value value) {
        if (value.users > 0 || value.write != Value.Write.NONE) {
            return;
        }
        dropEverywhere(value);
        boolean dispensable = value.lineage != null || value.saved || value.pins == 0;
        if (dispensable) {
            stores.freeEverywhere(value);
        }
        countAsKept(value, !dispensable && value.sealed != null);
    }

    /** Frees its bytes in the stores and in the run's folder. */
    void erase(Value value) {
        if (value.saved && !value.fileIsJournals) {
            effects.accept(new DataEffect.Delete(value.id, requireNonNull(value.sealed)));
        }
        value.saved = false;
        stores.freeEverywhere(value);
    }

    /** The ids of successive results are 256 apart, and would share few buckets. An odd factor keeps them distinct. */
    private static long keyOf(long id) {
        return id * 0x9E3779B97F4A7C15L;
    }

    private void countAsKept(Value value, boolean kept) {
        if (kept || !keptForLineage.isEmpty()) {
            Long counted = kept ? keptForLineage.put(value, value.length) : keptForLineage.remove(value);
            bytesKeptForLineage += (kept ? value.length : 0) - (counted == null ? 0 : counted);
        }
    }

    /** Without recursion: a lineage may be very long. */
    private void unpinAll(Deque<Value> released) {
        while (!released.isEmpty()) {
            Value value = released.remove();
            value.pins--;
            trim(value);
            if (value.users == 0 && value.pins == 0) {
                forget(value);
                release(value.lineage, released);
                value.lineage = null;
                if (value.fallback != null) {
                    released.add(value.fallback);
                    value.fallback = null;
                }
            }
        }
    }

    private void forget(Value value) {
        erase(value);
        byId.remove(keyOf(value.id));
        if (value.isResult()) {
            List<Value> results = resultsOf(ValueIds.makerOf(value.id));
            results.remove(value);
            if (results.isEmpty()) {
                resultsByTask.remove(ValueIds.makerOf(value.id));
            }
        }
        effects.accept(new DataEffect.Forget(value.id));
    }

    private void release(@Nullable Lineage lineage, Deque<Value> released) {
        if (lineage == null || --lineage.holds > 0) {
            return;
        }
        effects.accept(new DataEffect.ForgetCall(lineage.task));
        for (Value input : lineage.inputs) {
            // In batches, so that a value with many consumers costs each of them a constant time.
            if (++input.forgottenConsumers > input.consumers.size() / 2) {
                input.consumers.removeIf(Lineage::isForgotten);
                input.forgottenConsumers = 0;
            }
            released.add(input);
        }
        lineage.inputs = List.of();
    }
}
