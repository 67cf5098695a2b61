package dev.offload.internal.recovery.reservation;

import dev.offload.internal.recovery.resources.Amounts;
import dev.offload.internal.recovery.resources.Demand;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.RunCounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The GPUs and named counts that waiting tasks keep from those behind them, during one look at the queue. Nothing is kept from
 * a deeper task or a remake, because what the keeper waits for may be waiting for that one.
 */
final class KeptCounts {
    private static final class Kept {
        final Map<String, Integer> ofRun = new HashMap<>();
        final Map<Node, Amounts> byNode = new HashMap<>();
    }

    private final NavigableMap<Integer, Kept> byDepth = new TreeMap<>();
    private final Allocator allocator;

    KeptCounts(Allocator allocator) {
        this.allocator = allocator;
    }

    boolean lacksRunCount(PendingTask task) {
        RunCounts counts = allocator.runCounts;
        for (Map.Entry<String, Integer> count : task.needs.demand().counts().entrySet()) {
            long kept = keptFrom(task).stream()
                    .mapToLong(some -> some.ofRun.getOrDefault(count.getKey(), 0))
                    .sum();
            if (counts.has(count.getKey()) && counts.free(count.getKey()) - kept < count.getValue()) {
                return true;
            }
        }
        return false;
    }

    /** What is left for the task, of what is free on the node. */
    Amounts leftFor(PendingTask task, Node node, Amounts free) {
        Amounts left = free;
        for (Kept some : keptFrom(task)) {
            Amounts kept = some.byNode.get(node);
            left = kept == null ? left : left.plus(kept, -1);
        }
        return left;
    }

    /** Keeps the task's counts of the run, and those of so many of its processes on each node. */
    void keep(PendingTask task, Map<Node, Integer> processes) {
        Demand demand = task.needs.demand();
        if (demand.isExclusive()) {
            Kept kept = byDepth.computeIfAbsent(task.depth, first -> new Kept());
            demand.counts().forEach((name, count) -> kept.ofRun.merge(name, count, Integer::sum));
            Amounts none = new Amounts(0, 0, 0, Map.of());
            processes.forEach((node, times) -> kept.byNode.put(
                    node,
                    kept.byNode
                            .getOrDefault(node, none)
                            .plus(
                                    new Amounts(
                                            0,
                                            0,
                                            0,
                                            node.resources.needOf(demand).counts()),
                                    times)));
        }
    }

    /** The nodes that could hold so many of its processes, and have most of their counts left. */
    Map<Node, Integer> closestNodes(PendingTask task, int processes) {
        Map<Node, Integer> capacity = task.needs.demand().isExclusive() ? allocator.capacityByNode(task) : Map.of();
        List<Node> nodes = new ArrayList<>(capacity.keySet());
        nodes.sort(Comparator.comparingLong(node -> {
            Amounts left = leftFor(task, node, node.resources.free(0));
            return -node.resources.needOf(task.needs.demand()).counts().keySet().stream()
                    .mapToLong(left::count)
                    .sum();
        }));
        Map<Node, Integer> chosen = new LinkedHashMap<>();
        int missing = processes;
        for (int i = 0; i < nodes.size() && missing > 0; i++) {
            int taken = Math.min(missing, capacity.getOrDefault(nodes.get(i), 0));
            chosen.put(nodes.get(i), taken);
            missing -= taken;
        }
        return chosen;
    }

    private Collection<Kept> keptFrom(PendingTask task) {
        return task.isRemake() ? List.of() : byDepth.tailMap(task.depth).values();
    }
}
