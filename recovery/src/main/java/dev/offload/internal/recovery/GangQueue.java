package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds seats for gang tasks. The first in line keeps each rank that comes free until it has enough. So it cannot
 * starve, and since no other gang holds ranks while it waits, gangs cannot deadlock.
 */
final class GangQueue {
    /** How long a malleable gang that has its minimum waits for more. A resize later costs about as much. */
    private static final long MOLD_NANOS = 1_000_000_000;

    private final TreeSet<TaskNode> queue = new TreeSet<>(TaskNode.BY_PRIORITY);
    private final List<TaskNode> unchecked = new ArrayList<>();
    private final List<Rank> seats = new ArrayList<>();
    private final Placement placement;
    private final RankPool pool;
    private final Gangs gangs;
    private final RunClock clock;

    GangQueue(Placement placement, RankPool pool, Gangs gangs, RunClock clock) {
        this.placement = placement;
        this.pool = pool;
        this.gangs = gangs;
        this.clock = clock;
    }

    void add(TaskNode task) {
        task.passedOverAtNanos = clock.nowNanos();
        queue.add(task);
        unchecked.add(task);
    }

    boolean isEmpty() {
        return queue.isEmpty();
    }

    long firstPriority() {
        return queue.isEmpty() ? Long.MAX_VALUE : queue.first().priority;
    }

    /** Fails the gangs that the run is too small for. */
    void failHopeless(TaskGraph graph) {
        if (!queue.isEmpty()) {
            unchecked.add(queue.first());
        }
        for (TaskNode task : unchecked) {
            int least = requireNonNull(task.needs.gang()).min();
            int fitting = ranksFitFor(task);
            if (!task.settled && fitting < least && queue.contains(task)) {
                String lack = pool.nodes.lackOf(task.needs.devices());
                graph.fail(task, lack != null ? new Failure.NoDevice(lack) : new Failure.TooFewRanks(least, fitting));
            }
        }
        unchecked.clear();
    }

    void assemble() {
        while (!queue.isEmpty() && (queue.first().settled || start(queue.first()))) {
            queue.pollFirst();
        }
        if (queue.isEmpty()) {
            giveBack(seat -> true);
        }
    }

    private boolean start(TaskNode task) {
        giveBack(seat -> !seat.canSeat(task));
        if (seats.isEmpty() && !placement.hasFreeRank()) {
            return false;
        }
        int least = requireNonNull(task.needs.gang()).min();
        int goal = Math.max(least, Math.min(task.gangGoal, ranksFitFor(task)));
        List<Rank> free = placement.seatsFor(task);
        Gang kept = gangs.keptOfSize(goal, seat -> seats.contains(seat) || free.contains(seat));
        if (kept != null) {
            giveBack(seat -> true);
            gangs.start(task, kept);
            return true;
        }
        for (Rank rank : free.subList(0, Math.max(0, Math.min(free.size(), goal - seats.size())))) {
            seats.add(rank);
            placement.setSeated(rank, true);
        }
        boolean molds = !pool.isStarting() && clock.nowNanos() - task.passedOverAtNanos >= MOLD_NANOS;
        if (seats.size() < (molds ? least : goal)) {
            return false;
        }
        List<Rank> chosen = inOrderOfMembers(seats.subList(0, Math.min(goal, seats.size())));
        giveBack(seat -> true);
        gangs.start(task, gangs.spawnOn(chosen));
        return true;
    }

    /** Node by node, which is how Open MPI numbers the processes of a spawn, whatever order it was given. */
    private static List<Rank> inOrderOfMembers(List<Rank> seats) {
        Map<Node, List<Rank>> byNode = seats.stream()
                .sorted(Comparator.comparingInt(seat -> seat.id.number()))
                .collect(Collectors.groupingBy(seat -> seat.node, LinkedHashMap::new, Collectors.toList()));
        return byNode.values().stream().flatMap(List::stream).toList();
    }

    private int ranksFitFor(TaskNode task) {
        return (int) pool.members().stream()
                .filter(rank -> rank.node.mayHave(task.needs.devices()))
                .count();
    }

    private void giveBack(Predicate<Rank> which) {
        for (Rank seat : List.copyOf(seats)) {
            if (which.test(seat)) {
                seats.remove(seat);
                placement.setSeated(seat, false);
            }
        }
    }
}
