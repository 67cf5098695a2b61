package dev.offload.internal.recovery.placement;

import dev.offload.internal.recovery.resources.Amounts;
import dev.offload.internal.recovery.resources.Demand;
import dev.offload.internal.recovery.state.Allocation;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.NodeResources;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.state.Seat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what comes free on some nodes for the first task that is too wide to start, as EASY backfilling does. A later task may
 * use that meanwhile if it is expected to end before the wide one could start. That holds only while attempts are in the way
 * which were there when the nodes were chosen, so wrong estimates delay the wide task, but cannot starve it.
 */
public final class Earmark {
    /** The nodes are chosen again after this long, and then after twice as long each time. */
    private static final long FIRST_CHOICE_NANOS = 1_000_000_000;

    /** What a task is taken to need when none of its kind has finished. */
    private static final long UNKNOWN_TASK_NANOS = 500_000_000;

    /** {@code who} is an attempt or an allocation. */
    private record Holder(Object who, Amounts held, long nanosLeft) {}

    private record Offer(Node node, long waitNanos) {}

    public final RunTimeEstimates estimates = new RunTimeEstimates();
    private final Map<Node, Integer> seatsByNode = new LinkedHashMap<>();
    private final Set<Object> firstHolders = new HashSet<>();
    private final RunClock clock;
    private @Nullable PendingTask owner;
    private long chosenAtNanos;
    private long choiceNanos;
    private long expectedWaitNanos = -1;

    public Earmark(RunClock clock) {
        this.clock = clock;
    }

    public @Nullable PendingTask owner() {
        return owner;
    }

    public Map<Node, Integer> seatsByNode() {
        return Collections.unmodifiableMap(seatsByNode);
    }

    /**
     * Makes the task the owner, or keeps it that. Returns whether the nodes were chosen anew.
     *
     * @param mostByNode how many of its processes each node could take, once its present tasks have ended
     */
    public boolean keepFor(PendingTask task, int seats, Map<Node, Integer> mostByNode) {
        expectedWaitNanos = -1;
        boolean holds = task == owner
                && seatsByNode.values().stream().mapToInt(Integer::intValue).sum() == seats
                && seatsByNode.entrySet().stream()
                        .allMatch(node -> node.getValue() <= mostByNode.getOrDefault(node.getKey(), 0));
        if (holds && clock.nowNanos() - chosenAtNanos < choiceNanos) {
            return false;
        }
        choiceNanos = holds ? 2 * choiceNanos : FIRST_CHOICE_NANOS;
        chosenAtNanos = clock.nowNanos();
        clear();
        owner = task;
        choose(task, seats, mostByNode);
        return true;
    }

    public void clear() {
        if (owner != null) {
            owner = null;
            seatsByNode.clear();
            firstHolders.clear();
        }
    }

    /** What is left for the task, of what is free on the node. */
    public Amounts leftFor(PendingTask task, Node node, Amounts free) {
        Integer seats = seatsByNode.get(node);
        return owner == null || seats == null || isExempt(task, owner) || endsInTime(task, owner)
                ? free
                : free.plus(node.resources.needOf(owner.needs.demand()).withoutCounts(), -seats);
    }

    /** For a task without a reservation. It queues behind no other, so that ranks come free. */
    boolean allows(PendingTask task, Rank rank) {
        if (owner == null || isExempt(task, owner)) {
            return true;
        }
        NodeResources resources = rank.node.resources;
        return !rank.isBusyWorker()
                && (!seatsByNode.containsKey(rank.node)
                        || endsInTime(task, owner)
                        || leftFor(task, rank.node, resources.free(Integer.MAX_VALUE))
                                        .fits(resources.needOf(Demand.DEFAULT))
                                > 0);
    }

    /** What the owner waits for may itself be waiting for a deeper task, or for a lost value. */
    private static boolean isExempt(PendingTask task, PendingTask owner) {
        return !owner.comesBefore(task) || task.depth > owner.depth || task.isRemake();
    }

    private boolean endsInTime(PendingTask task, PendingTask owner) {
        if (expectedWaitNanos < 0) {
            expectedWaitNanos = 0;
            seatsByNode.forEach((node, seats) -> {
                List<Long> waits = waitsOn(node, owner, seats, firstHolders::contains);
                expectedWaitNanos = Math.max(expectedWaitNanos, waits.size() < seats ? 0 : waits.get(seats - 1));
            });
        }
        long nanos = estimates.nanosOf(task);
        return nanos > 0
                ? nanos <= expectedWaitNanos
                : task.needs.priority() == owner.needs.priority() && UNKNOWN_TASK_NANOS <= expectedWaitNanos;
    }

    private void choose(PendingTask task, int seats, Map<Node, Integer> mostByNode) {
        List<Offer> offers = new ArrayList<>();
        mostByNode.forEach((node, most) -> {
            List<Long> waits = waitsOn(node, task, Math.min(most, seats), any -> true);
            // A rank that is still starting is no holder.
            IntStream.range(0, Math.min(most, seats))
                    .forEach(i -> offers.add(new Offer(node, i < waits.size() ? waits.get(i) : Long.MAX_VALUE)));
        });
        offers.stream()
                .sorted(Comparator.comparingLong(Offer::waitNanos))
                .limit(seats)
                .forEach(offer -> seatsByNode.merge(offer.node, 1, Integer::sum));
        seatsByNode.keySet().forEach(node -> holdersOn(node).forEach(holder -> firstHolders.add(holder.who)));
    }

    /** How long until the node has room for one of the task's processes, for two, and so on, if only these holders count. */
    private List<Long> waitsOn(Node node, PendingTask task, int most, Predicate<Object> counts) {
        Amounts need = node.resources.needOf(task.needs.demand());
        Amounts free = node.resources.free(task.depth);
        List<Long> waits = new ArrayList<>(Collections.nCopies(Math.min(most, free.fits(need)), 0L));
        List<Holder> holders = holdersOn(node);
        holders.replaceAll(holder -> counts.test(holder.who) ? holder : new Holder(holder.who, holder.held, 0));
        holders.sort(Comparator.comparingLong(Holder::nanosLeft));
        for (Holder holder : holders) {
            free = free.plus(holder.held, 1);
            while (waits.size() < Math.min(most, free.fits(need))) {
                waits.add(holder.nanosLeft);
            }
        }
        return waits;
    }

    private List<Holder> holdersOn(Node node) {
        List<Holder> holders = new ArrayList<>();
        for (Seat seat : node.resources.seats()) {
            Allocation allocation = seat.allocation;
            holders.add(new Holder(
                    allocation,
                    seat.held(),
                    estimates.nanosLeft(allocation.task, clock.nowNanos() - allocation.beganAtNanos)));
        }
        for (Rank rank : node.ranks()) {
            Attempt running = rank.isBusyWorker() ? rank.attempts.current() : null;
            if (running != null) {
                holders.add(new Holder(
                        running,
                        node.resources.needOf(Demand.DEFAULT),
                        estimates.nanosLeft(running.task, clock.nowNanos() - rank.attempts.progressAtNanos())));
            }
        }
        return holders;
    }
}
