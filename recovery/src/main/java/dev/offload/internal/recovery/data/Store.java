package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.state.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** One life of a node's store. */
final class Store {
    final long id;
    final Set<Value> values = new LinkedHashSet<>();
    final Set<Value> fetching = new LinkedHashSet<>();

    /** What an earlier host left here, and the program has not come to yet. */
    final Set<Long> inherited = new HashSet<>();

    /** Empty until a rank names it. Two names of one machine share a store. */
    final List<Node> nodes = new ArrayList<>(1);

    /** Whether it served an earlier host. */
    boolean isInherited;

    long bytes;
    long budgetBytes;

    Store(long id) {
        this.id = id;
    }

    boolean hasOrFetches(Value value) {
        return values.contains(value) || fetching.contains(value);
    }

    boolean isInUse() {
        return nodes.stream().anyMatch(Node::isInUse);
    }
}
