package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A machine, its ranks, and its recent record. */
final class Node {
    private static final long STRIKE_LIFE_NANOS = 600_000_000_000L;
    private static final int FAILURES_BEFORE_REST = 3;
    private static final long FIRST_REST_NANOS = 1_000_000_000;
    private static final int MAX_REST_DOUBLINGS = 9;

    final String name;
    final Set<Rank> ranks = new LinkedHashSet<>();
    /** The kinds of device that a rank has looked for here in vain, with what it found missing. */
    final Map<Integer, String> lackedDevices = new TreeMap<>();

    int slots;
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

    boolean isUsable() {
        return !setAside && slots > 0;
    }

    boolean isInUse() {
        return !setAside && ranks.stream().anyMatch(rank -> !rank.spare && !rank.leaving);
    }

    /** Whether it may have one of these kinds of device. */
    boolean mayHave(int devices) {
        int left = devices;
        for (int lacked : lackedDevices.keySet()) {
            left &= ~lacked;
        }
        return devices == 0 || left != 0;
    }

    /** Ranks that are leaving or standing by take no slot. */
    int slotsTaken() {
        return (int) ranks.stream().filter(Rank::isInPool).count();
    }

    /** The lowest place that no rank here has. */
    int freeSlot() {
        Set<Integer> taken = ranks.stream()
                .filter(rank -> !rank.leaving && rank.gang == null)
                .map(rank -> rank.slot)
                .collect(Collectors.toSet());
        return IntStream.iterate(0, slot -> slot + 1)
                .filter(slot -> !taken.contains(slot))
                .findFirst()
                .orElseThrow();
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
