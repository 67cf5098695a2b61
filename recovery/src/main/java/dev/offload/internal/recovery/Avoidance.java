package dev.offload.internal.recovery;

import java.util.List;
import java.util.function.Predicate;

/** Keeps a task away from where it went wrong: from the node if there is another, or else from the ranks. */
final class Avoidance {
    private final List<Node> nodes;
    private final RunClock clock;

    Avoidance(List<Node> nodes, RunClock clock) {
        this.nodes = nodes;
        this.clock = clock;
    }

    Predicate<Rank> ranksFor(TaskNode task) {
        Node troubled = task.troubleOn;
        if (troubled == null) {
            return rank -> true;
        }
        return nodes.stream().anyMatch(node -> node != troubled && isOpenTo(task, node))
                ? rank -> rank.node != troubled
                : otherRanksFor(task);
    }

    /** Those that it has not tried, or else all but the last. */
    Predicate<Rank> otherRanksFor(TaskNode task) {
        List<Rank> tried = task.threwOn;
        Rank last = task.lastThrewOn();
        if (last == null || clock.nowNanos() - task.threwAtNanos >= last.record.shunningNanos()) {
            return rank -> true;
        }
        Predicate<Rank> untried = rank -> !tried.contains(rank);
        Predicate<Rank> notLast = rank -> rank != last;
        return exists(task, untried) ? untried : exists(task, notLast) ? notLast : rank -> true;
    }

    private boolean exists(TaskNode task, Predicate<Rank> test) {
        return nodes.stream()
                .filter(node -> isOpenTo(task, node))
                .anyMatch(node -> node.ranks.stream().anyMatch(rank -> rank.isInPool() && test.test(rank)));
    }

    private static boolean isOpenTo(TaskNode task, Node node) {
        return node.isInUse() && !node.resting && node.mayHave(task.needs.devices());
    }
}
