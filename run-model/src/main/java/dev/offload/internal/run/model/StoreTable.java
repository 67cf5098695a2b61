package dev.offload.internal.run.model;

import dev.offload.internal.run.journal.Entry;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import java.util.function.ToLongFunction;

/** What the nodes' stores hold, and have moved. */
public final class StoreTable {
    /** All the stores that a node has had. What it holds is what the latest last reported. */
    public record Node(
            String name,
            long budgetBytes,
            long memoryBytes,
            long spilledBytes,
            long mostMemoryBytes,
            long mostSpilledBytes,
            long fetchedBytes,
            long loadedBytes,
            long writtenBytes,
            int losses) {
        private static Node of(Entry.StoreUsed used) {
            return new Node(
                    used.node(),
                    used.budgetBytes(),
                    used.lost() ? 0 : used.memoryBytes(),
                    used.lost() ? 0 : used.spilledBytes(),
                    used.mostMemoryBytes(),
                    used.mostSpilledBytes(),
                    used.fetchedBytes(),
                    used.loadedBytes(),
                    used.writtenBytes(),
                    used.lost() ? 1 : 0);
        }

        /** The counts of one store go on across hosts, and those of its successor begin at 0. */
        private Node then(Node later, boolean sameStore) {
            LongBinaryOperator count = sameStore ? Math::max : Long::sum;
            return new Node(
                    name,
                    Math.max(budgetBytes, later.budgetBytes),
                    later.memoryBytes,
                    later.spilledBytes,
                    Math.max(mostMemoryBytes, later.mostMemoryBytes),
                    Math.max(mostSpilledBytes, later.mostSpilledBytes),
                    count.applyAsLong(fetchedBytes, later.fetchedBytes),
                    count.applyAsLong(loadedBytes, later.loadedBytes),
                    count.applyAsLong(writtenBytes, later.writtenBytes),
                    (int) count.applyAsLong(losses, later.losses));
        }
    }

    /** In the order of their first records. */
    private final Map<Long, Node> byStore = new LinkedHashMap<>();

    /** By name. */
    public Collection<Node> nodes() {
        Map<String, Node> byName = new TreeMap<>();
        byStore.values()
                .forEach(store -> byName.merge(store.name, store, (earlier, later) -> earlier.then(later, false)));
        return byName.values();
    }

    public long sum(ToLongFunction<Node> figure) {
        return nodes().stream().mapToLong(figure).sum();
    }

    void onUsed(Entry.StoreUsed used) {
        byStore.merge(used.store(), Node.of(used), (earlier, later) -> earlier.then(later, true));
    }
}
