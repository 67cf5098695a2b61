package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/** A machine, its ranks, and its recent record. */
final class Node {
    private static final long STRIKE_LIFE_NANOS = 600_000_000_000L;
    private static final int FAILURES_BEFORE_REST = 3;
    private static final long FIRST_REST_NANOS = 1_000_000_000;
    private static final int MAX_REST_DOUBLINGS = 9;

    final String name;
    final int slots;
    final Set<Rank> ranks = new LinkedHashSet<>();
    boolean setAside;

    /** It gets no work for now, because its last tasks all failed. */
    boolean resting;

    long restEndsAtNanos;
    int failuresInARow;
    private final Deque<Long> strikesAtNanos = new ArrayDeque<>();

    Node(String name, int slots) {
        this.name = name;
        this.slots = slots;
    }

    boolean isInUse() {
        return !setAside && !ranks.isEmpty();
    }

    void strike(long nowNanos) {
        strikesAtNanos.add(nowNanos);
    }

    int strikes(long nowNanos) {
        while (!strikesAtNanos.isEmpty() && nowNanos - strikesAtNanos.getFirst() > STRIKE_LIFE_NANOS) {
            strikesAtNanos.removeFirst();
        }
        return strikesAtNanos.size();
    }

    /** 0 for none. It doubles with each failure, so that a broken node spoils only a few tasks of a long run. */
    long restEarnedNanos() {
        int doublings = failuresInARow - FAILURES_BEFORE_REST;
        return doublings < 0 ? 0 : FIRST_REST_NANOS << Math.min(doublings, MAX_REST_DOUBLINGS);
    }
}
