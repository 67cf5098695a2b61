package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.submission.Command;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Resizes, drains, migrates and suspends at random, without waiting for one order before it gives the next. */
final class SimulatedOrders {
    final List<Order> unanswered = new ArrayList<>();

    private final Set<Long> savedSinceSuspend = new HashSet<>();
    private final SimulatedWorld world;
    private final SimulatedHost host;
    private final SimulatedMixCluster cluster;
    private final List<String> nodes;
    private final int slots;
    private int toCome;
    private final CompletableFuture<Boolean> journalledUpToHalt = new CompletableFuture<>();
    private boolean halted;
    private boolean suspended;

    SimulatedOrders(SimulatedHost host, SimulatedMixCluster cluster, PoolSpec pool) {
        this.host = host;
        this.cluster = cluster;
        world = cluster.world;
        nodes = List.copyOf(pool.slotsByNode().keySet());
        slots = pool.slotsByNode().values().stream().mapToInt(Integer::intValue).sum();
    }

    void start(long programNanos) {
        long longestGapNanos = world.nanosBetween(10 * MILLISECOND, programNanos + SECOND);
        long atNanos = world.nanosBetween(MILLISECOND, programNanos + SECOND);
        for (int left = world.oneOf(List.of(0, 0, 1, 3, 8)); left > 0; left--) {
            atNanos += world.nanosBetween(10 * MICROSECOND, longestGapNanos);
            later(atNanos, this::randomOrder);
        }
        if (world.chance(0.05)) {
            later(atNanos + world.nanosBetween(MILLISECOND, SECOND), Order.Suspend::new);
        }
    }

    boolean areAnswered() {
        return toCome == 0 && unanswered.isEmpty();
    }

    boolean hasSuspended() {
        return suspended;
    }

    void giveAtRandom() {
        if (!halted) {
            give(randomOrder());
        }
    }

    void give(Order order) {
        unanswered.add(order);
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        var unused = done.whenComplete((none, refusal) -> world.after(0, () -> onAnswer(order, refusal)));
        host.post(dispatcher -> {
            world.trace("order", order);
            // So that the journal has all that came before the order.
            dispatcher.commit();
            cluster.poolChecker.onOrder();
            if (order instanceof Order.Suspend) {
                halted = true;
                dispatcher.run(new Command.Barrier(journalledUpToHalt));
                dispatcher.commit();
            }
            dispatcher.run(new Command.GiveOrder(order, done));
            dispatcher.commit();
            if (order instanceof Order.Drain drain && !done.isCompletedExceptionally()) {
                cluster.poolChecker.onOutOfUse(drain.node());
            }
        });
    }

    void onAppend(Entry entry) {
        check(
                !journalledUpToHalt.isDone() || !(entry instanceof Entry.Dispatched),
                "a task started in a suspended run",
                entry);
        if (halted && entry instanceof Entry.Saved saved) {
            savedSinceSuspend.add(saved.task());
        } else if (entry instanceof Entry.Resized resized) {
            cluster.poolChecker.onResized(resized.ranks());
        }
    }

    private void later(long nanos, Supplier<Order> order) {
        toCome++;
        world.after(nanos, () -> {
            toCome--;
            give(order.get());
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
        return world.oneOf(cluster.ranks()).id.number();
    }

    private void onAnswer(Order order, Throwable refusal) {
        world.trace("answer", order + " " + refusal);
        unanswered.remove(order);
        if (refusal != null) {
            world.mark(SimulationMixBranch.ORDER_REFUSED);
        } else if (order instanceof Order.Drain drain) {
            world.mark(SimulationMixBranch.DRAINED);
            check(
                    cluster.ranks().stream().noneMatch(rank -> rank.node.equals(drain.node())),
                    "a drained node has a rank",
                    order);
        } else if (order instanceof Order.Suspend) {
            world.mark(SimulationMixBranch.SUSPENDED);
            suspended = true;
            cluster.ranks().forEach(this::checkSaved);
        } else {
            world.mark(order instanceof Order.Resize ? SimulationMixBranch.RESIZED : SimulationMixBranch.MIGRATED);
        }
    }

    private void checkSaved(SimulatedMixRank rank) {
        SimulatedActivity top = rank.isUp() ? rank.stack.peek() : null;
        check(
                top == null || top.script.isParent() || savedSinceSuspend.contains(top.call.id),
                "a run was suspended before its task had saved",
                top);
    }
}
