package dev.offload.internal.recovery.gang;

import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.data.TaskInputs;
import dev.offload.internal.recovery.placement.Placement;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.tasks.TaskGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Reserves ranks for gang tasks. The first in line keeps each rank that comes free until it has enough. So it cannot
 * starve, and since no other gang holds ranks while it waits, gangs cannot deadlock.
 */
public final class GangQueue {
    /** How long a malleable gang that has its minimum waits for more. A resize later costs about as much. */
    private static final long WAIT_FOR_MORE_NANOS = 1_000_000_000;

    /** The tasks, each with the time at which it came. */
    private final TreeMap<PendingTask, Long> queue = new TreeMap<>(PendingTask.BY_PRIORITY);

    private final List<PendingTask> unchecked = new ArrayList<>();
    private final List<Rank> reserved = new ArrayList<>();
    private final TaskGraph graph;
    private final Placement placement;
    private final RankPool pool;
    private final Gangs gangs;
    private final TaskInputs inputs;
    private final RunClock clock;

    public GangQueue(
            TaskGraph graph, Placement placement, RankPool pool, Gangs gangs, TaskInputs inputs, RunClock clock) {
        this.graph = graph;
        this.placement = placement;
        this.pool = pool;
        this.gangs = gangs;
        this.inputs = inputs;
        this.clock = clock;
    }

    public void add(PendingTask task) {
        queue.put(task, clock.nowNanos());
        unchecked.add(task);
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    public long firstPriority() {
        return queue.isEmpty() ? Long.MAX_VALUE : queue.firstKey().priority;
    }

    /** Fails the gangs that the run is too small for. */
    public void failHopeless() {
        if (!queue.isEmpty()) {
            unchecked.add(queue.firstKey());
        }
        for (PendingTask task : unchecked) {
            int least = task.gang().spec.min();
            int fitting = ranksFitFor(task);
            if (!task.isSettled() && fitting < least && queue.containsKey(task)) {
                String lack = pool.nodes.lackOf(task.needs.devices());
                graph.fail(task, lack != null ? new Failure.NoDevice(lack) : new Failure.TooFewRanks(least, fitting));
            }
        }
        unchecked.clear();
    }

    public void assemble() {
        while (!queue.isEmpty()
                && (queue.firstKey().isSettled()
                        || awaitsInputs(queue.firstKey())
                        || start(queue.firstKey(), queue.firstEntry().getValue()))) {
            queue.pollFirstEntry();
        }
        if (queue.isEmpty()) {
            giveBack(rank -> true);
        }
    }

    /** It comes back when they are sealed, and keeps no ranks from the tasks that may have to make them again. */
    private boolean awaitsInputs(PendingTask task) {
        Failure failure = inputs.failureOf(task);
        if (failure != null) {
            graph.fail(task, failure);
        }
        return failure != null || !inputs.prepare(task);
    }

    private boolean start(PendingTask task, long queuedAtNanos) {
        giveBack(rank -> !rank.canBeReservedFor(task));
        if (reserved.isEmpty() && !placement.hasFreeRank()) {
            return false;
        }
        int least = task.gang().spec.min();
        int goal = Math.max(least, Math.min(task.gang().goal(), ranksFitFor(task)));
        List<Rank> free = placement.freeRanksForGang(task);
        Gang kept = gangs.keptOfSize(goal, rank -> reserved.contains(rank) || free.contains(rank));
        if (kept != null) {
            giveBack(rank -> true);
            gangs.start(task, kept);
            return true;
        }
        for (Rank rank : free.subList(0, Math.max(0, Math.min(free.size(), goal - reserved.size())))) {
            reserved.add(rank);
            rank.reserveFor(Rank.Reservation.GANG);
        }
        boolean takesFewer = !pool.isStarting() && clock.nowNanos() - queuedAtNanos >= WAIT_FOR_MORE_NANOS;
        if (reserved.size() < (takesFewer ? least : goal)) {
            return false;
        }
        List<Rank> chosen = inOrderOfMembers(reserved.subList(0, Math.min(goal, reserved.size())));
        giveBack(rank -> true);
        gangs.start(task, gangs.spawnOn(chosen));
        return true;
    }

    /** Node by node, which is how Open MPI numbers the processes of a spawn, whatever order it was given. */
    private static List<Rank> inOrderOfMembers(List<Rank> ranks) {
        Map<Node, List<Rank>> byNode = ranks.stream()
                .sorted(Comparator.comparingInt(rank -> rank.id.number()))
                .collect(Collectors.groupingBy(rank -> rank.node, LinkedHashMap::new, Collectors.toList()));
        return byNode.values().stream().flatMap(List::stream).toList();
    }

    private int ranksFitFor(PendingTask task) {
        return (int) pool.workers().stream()
                .filter(rank -> rank.node.mayHave(task.needs.devices()))
                .count();
    }

    private void giveBack(Predicate<Rank> which) {
        for (Rank rank : List.copyOf(reserved)) {
            if (which.test(rank)) {
                reserved.remove(rank);
                rank.endReservation(Rank.Reservation.GANG);
            }
        }
    }
}
