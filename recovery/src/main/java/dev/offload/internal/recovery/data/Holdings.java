package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The versions of which one rank has copies, and those on their way from or to it. */
final class Holdings {
    /** Fetches are asked for on the lifeline, which must not fill up. */
    static final int MOST_FETCHES = 64;

    final Map<Long, Version> fetching = new LinkedHashMap<>();
    final Deque<Version> unasked = new ArrayDeque<>();
    final Map<Long, Version> arriving = new LinkedHashMap<>();

    /** Its versions are being moved off it: to the destination, if it has one. */
    boolean emptying;

    @Nullable
    Rank destination;

    private final Map<Version, Long> bytesByVersion = new LinkedHashMap<>();
    private final Rank rank;
    private long bytes;

    Holdings(Rank rank) {
        this.rank = rank;
    }

    void add(Version version) {
        if (bytesByVersion.putIfAbsent(version, version.bytes) == null) {
            version.holders.add(rank);
            bytes += version.bytes;
        }
    }

    void remove(Version version) {
        Long counted = bytesByVersion.remove(version);
        if (counted != null) {
            version.holders.remove(rank);
            bytes -= counted;
        }
    }

    List<Version> all() {
        return List.copyOf(bytesByVersion.keySet());
    }

    boolean isEmpty() {
        return bytesByVersion.isEmpty() && arriving.isEmpty();
    }

    long bytes() {
        return bytes;
    }
}
