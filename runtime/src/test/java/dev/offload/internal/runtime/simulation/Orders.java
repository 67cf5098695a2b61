package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.MICROSECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.MILLISECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.NEVER;
import static dev.offload.internal.runtime.simulation.Scheduler.SECOND;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.run.journal.Entry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Resizes, drains, migrates and suspends at random, each on a thread of its own, so that they overlap. */
final class Orders {
    private final Set<Long> savedSinceSuspend = new HashSet<>();
    private final Host host;
    private final World world;
    private final List<String> nodes;
    private final int slots;
    private int open;
    private long caughtUpAtSuspend = NEVER;

    Orders(Host host) {
        this.host = host;
        world = host.world;
        Map<String, Integer> slotsByNode = host.run.pool.slotsByNode();
        nodes = List.copyOf(slotsByNode.keySet());
        slots = slotsByNode.values().stream().mapToInt(Integer::intValue).sum();
    }

    void start(long programNanos, boolean maySuspend) {
        long longestGapNanos = world.nanosBetween(10 * MILLISECOND, programNanos + SECOND);
        long atNanos = world.nanosBetween(10 * MILLISECOND, programNanos + SECOND);
        for (int left = world.oneOf(List.of(0, 0, 1, 3, 6)); left > 0; left--) {
            atNanos += world.nanosBetween(10 * MICROSECOND, longestGapNanos);
            giveAtRandom(atNanos);
        }
        if (maySuspend && world.chance(0.1)) {
            giveAfter(atNanos + world.nanosBetween(MILLISECOND, SECOND), Order.Suspend::new);
        }
    }

    boolean areAnswered() {
        return open == 0;
    }

    void giveAtRandom(long afterNanos) {
        giveAfter(afterNanos, this::randomOrder);
    }

    /** Returns when it is answered. */
    void give(Order order) {
        world.trace("order", order);
        host.poolChecker.onOrder(order);
        if (order instanceof Order.Suspend) {
            caughtUpAtSuspend = host.timesCaughtUp;
        }
        try {
            host.runtime.order(order);
            host.requireAlive();
            world.trace("done", order);
            onDone(order);
        } catch (OffloadException refusal) {
            world.trace("refused", order + ": " + refusal.getMessage());
            world.markIf(!host.cluster.closed, Branch.ORDER_REFUSED);
            host.poolChecker.onRefused(order);
        }
    }

    void onAppend(Entry entry) {
        boolean suspending = host.timesCaughtUp > caughtUpAtSuspend;
        world.check(!suspending || !(entry instanceof Entry.Dispatched), "a task started in a suspended run", entry);
        if (caughtUpAtSuspend != NEVER && entry instanceof Entry.Saved saved) {
            savedSinceSuspend.add(saved.task());
        }
    }

    private void giveAfter(long nanos, Supplier<Order> order) {
        open++;
        host.startAfter(nanos, "order", () -> {
            give(order.get());
            open--;
        });
    }

    private Order randomOrder() {
        return switch (world.between(1, 6)) {
            case 1, 2 -> new Order.Resize(world.between(1, slots), world.chance(0.5));
            case 3 -> new Order.Drain(world.oneOf(nodes));
            case 4 -> new Order.MigrateToNode(randomRank(), world.oneOf(nodes));
            default -> new Order.Migrate(randomRank(), randomRank());
        };
    }

    private int randomRank() {
        List<Rank> ranks = host.cluster.ranks();
        return ranks.isEmpty() ? 0 : world.oneOf(ranks).id.number();
    }

    private void onDone(Order order) {
        if (order instanceof Order.Drain drain) {
            world.mark(Branch.DRAINED);
            world.check(
                    host.cluster.ranks().stream().noneMatch(rank -> rank.node.equals(drain.node())),
                    "a drained node has a rank",
                    order);
        } else if (order instanceof Order.Suspend) {
            world.mark(Branch.SUSPENDED);
            host.cluster.ranks().forEach(this::checkSaved);
            host.kill();
        } else {
            world.mark(order instanceof Order.Resize ? Branch.RESIZED : Branch.MIGRATED);
        }
    }

    private void checkSaved(Rank rank) {
        Attempt top = rank.isUp() ? rank.stack.peek() : null;
        world.check(
                top == null || top.script.isParent() || top.isCancelled() || savedSinceSuspend.contains(top.task),
                "a run was suspended before its task had saved",
                top);
    }
}
