package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves all values out of the store of a node that the run is leaving, into the stores of other nodes. */
final class Evacuation {
    private static final int MOST_MOVES = 16;

    private final Set<Node> leaving = new LinkedHashSet<>();
    private final Set<Rank> askedToOpen = new HashSet<>();
    private final List<Node> nodes;
    private final Stores stores;
    private final Durability durability;
    private final Consumer<Effect> effects;

    Evacuation(List<Node> nodes, Stores stores, Durability durability, Consumer<Effect> effects) {
        this.nodes = nodes;
        this.stores = stores;
        this.durability = durability;
        this.effects = effects;
    }

    /** Nothing moves if the node is still in use. */
    void begin(Node node) {
        leaving.add(node);
    }

    boolean isUnderWay() {
        return leaving.stream().anyMatch(node -> storeToEmpty(node) != null);
    }

    void advance() {
        if (leaving.isEmpty()) {
            return;
        }
        for (Node node : leaving) {
            Store store = storeToEmpty(node);
            // Its ranks' last tasks still read from it.
            if (store != null && node.ranks().stream().allMatch(rank -> rank.attempts.isEmpty())) {
                empty(store);
            }
        }
        leaving.removeIf(node -> node.isInUse() || (node.ranks().isEmpty() && storeToEmpty(node) == null));
        if (leaving.isEmpty()) {
            askedToOpen.clear();
        }
    }

    /** The run's folder will do, if the stores cannot reach each other. */
    void onFetchFailed(Value value) {
        if (!leaving.isEmpty()
                && !value.stores.isEmpty()
                && value.stores.stream().allMatch(this::isLeft)) {
            durability.write(value);
        }
    }

    private @Nullable Store storeToEmpty(Node node) {
        Store store = stores.of(node);
        if (store != null || node.isInUse()) {
            return store != null && !store.isInUse() && hasAnythingToLose(store) ? store : null;
        }
        return stores.all().stream()
                .filter(other -> mayBeAnyNodes(other) && hasAnythingToLose(other))
                .findFirst()
                .orElse(null);
    }

    private boolean hasAnythingToLose(Store store) {
        return !store.values.isEmpty() || stores.inheritedWrites.isAnyUnsavedIn(store);
    }

    /** A rank names its store only when it first uses it. */
    private static boolean mayBeAnyNodes(Store store) {
        return store.isInherited && store.nodes.isEmpty();
    }

    private boolean isLeft(Store store) {
        return mayBeAnyNodes(store) || (!store.isInUse() && store.nodes.stream().anyMatch(leaving::contains));
    }

    private void empty(Store store) {
        stores.inheritedWrites.writeAllIn(store);
        List<Value> elsewhere = new ArrayList<>();
        int moves = 0;
        for (Iterator<Value> values = store.values.iterator(); values.hasNext() && moves < MOST_MOVES; ) {
            Value value = values.next();
            if (value.writingAt == store || value.installingOn != null) {
                moves++;
            } else if (value.saved || !value.stores.stream().allMatch(this::isLeft)) {
                elsewhere.add(value);
            } else if (!value.fetchingAt.isEmpty() || value.write != Value.Write.NONE || move(value)) {
                moves++;
            } else {
                break;
            }
        }
        elsewhere.forEach(value -> stores.free(value, store));
    }

    /** Returns false if there is no store to take it yet. */
    private boolean move(Value value) {
        Store to = stores.all().stream()
                .filter(Store::isInUse)
                .min(Comparator.comparingLong(store -> store.bytes + store.fetching.size() * value.length))
                .orElse(null);
        if (to == null) {
            openAnother();
            return false;
        }
        stores.prefetch(value, to);
        return true;
    }

    private void openAnother() {
        nodes.stream()
                .filter(Node::isInUse)
                .flatMap(node -> node.ranks().stream())
                .filter(Rank::takesWork)
                .findFirst()
                .filter(askedToOpen::add)
                .ifPresent(rank -> effects.accept(new DataEffect.OpenStore(rank.id)));
    }
}
