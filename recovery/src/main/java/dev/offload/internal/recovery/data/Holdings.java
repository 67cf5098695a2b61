package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that one rank has live, and those that it is sealing or loading. */
final class Holdings {
    /** Seals are asked for on the lifeline, which must not fill up. */
    static final int MOST_SEALS = 64;

    final Map<Long, Value> sealing = new LinkedHashMap<>();
    final Deque<Value> unasked = new ArrayDeque<>();
    final Map<Long, Value> installing = new LinkedHashMap<>();

    /** What it has been told to load, by id, each with its {@link Value#voidedAt} of that time. */
    final Map<Long, Long> loading = new HashMap<>();

    /** Where its values go while it is being emptied; null if any rank will do. */
    @Nullable
    Rank destination;

    private final Map<Value, Long> lengths = new LinkedHashMap<>();
    private final Rank rank;
    private long bytes;

    Holdings(Rank rank) {
        this.rank = rank;
    }

    void add(Value value) {
        if (lengths.putIfAbsent(value, value.length) == null) {
            value.ranks.add(rank);
            bytes += value.length;
        }
    }

    void remove(Value value) {
        Long counted = lengths.remove(value);
        if (counted != null) {
            value.ranks.remove(rank);
            bytes -= counted;
        }
    }

    /** Whether it has a copy, even one that is being changed. */
    boolean has(Value value) {
        return lengths.containsKey(value);
    }

    boolean canRead(Value value) {
        return has(value) && !value.isChangingOn(rank);
    }

    /** Whether it has been told to load the making that counts now. */
    boolean isLoading(Value value) {
        return loading.getOrDefault(value.id, -1L) == value.voidedAt;
    }

    /** Whether it has been told to load a making that no longer counts, which would replace any copy that it has. */
    boolean isLoadingVoid(Value value) {
        return loading.getOrDefault(value.id, value.voidedAt) != value.voidedAt;
    }

    List<Value> all() {
        return List.copyOf(lengths.keySet());
    }

    boolean isEmpty() {
        return lengths.isEmpty() && installing.isEmpty();
    }

    long bytes() {
        return bytes;
    }
}
