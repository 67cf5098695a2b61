package dev.offload.internal.recovery;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The run's nodes: where a new rank goes, and which of them can be trusted. */
final class Nodes {
    /**
     * A node is set aside at twice the strikes of the best other node, and this many more. Trouble that hits all alike
     * should set none aside, and its counts drift further apart as they grow.
     */
    static final int STRIKE_MARGIN = 4;

    final List<Node> all;

    private final Placement placement;
    private final Consumer<Rank> retire;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    /** {@code retire} gets the ranks of a node that is set aside. */
    Nodes(List<Node> all, Placement placement, Consumer<Rank> retire, RunClock clock, Consumer<Effect> effects) {
        this.all = all;
        this.placement = placement;
        this.retire = retire;
        this.clock = clock;
        this.effects = effects;
    }

    boolean isLastUsable(Node node) {
        return otherUsableNodes(node).findAny().isEmpty();
    }

    long slots() {
        return all.stream()
                .filter(node -> !node.setAside)
                .mapToLong(node -> node.slots)
                .sum();
    }

    /** What the nodes lack, if no rank can have one of these kinds of device. */
    @Nullable
    String lackOf(int devices) {
        List<Node> inUse = all.stream().filter(Node::isInUse).toList();
        return inUse.isEmpty() || inUse.stream().anyMatch(node -> node.mayHave(devices))
                ? null
                : inUse.stream()
                        .map(node -> "on " + node.name + ", "
                                + node.lackedDevices.entrySet().stream()
                                        .filter(lack -> (lack.getKey() & devices) != 0)
                                        .map(Map.Entry::getValue)
                                        .collect(Collectors.joining(" and ")))
                        .collect(Collectors.joining("; "));
    }

    /** Among equals a replacement stays at home, where it has the same kind of device. */
    @Nullable
    Node emptiest(@Nullable Node home, @Nullable Node lastResort) {
        return all.stream()
                .filter(node -> !node.setAside && node.slotsTaken() < node.slots)
                .min(Comparator.<Node>comparingInt(node -> node == lastResort ? Integer.MAX_VALUE : node.slotsTaken())
                        .thenComparing(node -> node != home))
                .orElse(null);
    }

    @Nullable
    Node forSpare() {
        return all.stream()
                .filter(Node::isUsable)
                .min(Comparator.comparingInt(node -> node.ranks.size()))
                .orElse(null);
    }

    /** Its last failures were those of one rank, which goes. */
    void forgiveFailures(Node node) {
        node.failuresInARow = 0;
        setResting(node, false);
    }

    /** A node that fails every task at once would otherwise take the whole queue. */
    void onTaskThrew(Node node) {
        node.failuresInARow++;
        List<Node> others = node.restEarnedNanos() == 0
                ? List.of()
                : all.stream().filter(other -> other != node && other.isInUse()).toList();
        if (!others.isEmpty()) {
            node.restEndsAtNanos = clock.nowNanos() + node.restEarnedNanos();
            setResting(node, true);
        }
    }

    void endRests() {
        boolean anyWorks = all.stream().anyMatch(node -> node.isInUse() && !node.resting);
        for (Node node : all) {
            if (node.resting && (!anyWorks || clock.nowNanos() >= node.restEndsAtNanos)) {
                setResting(node, false);
            }
        }
    }

    /** The last node is never set aside. */
    void setAside(Node node, String reason) {
        if (!node.setAside && !isLastUsable(node)) {
            node.setAside = true;
            effects.accept(new PoolEffect.SetAside(node.name, reason));
            node.ranks.forEach(retire);
        }
    }

    void strike(Node node, String reason) {
        long now = clock.nowNanos();
        node.strike(now);
        int best = otherUsableNodes(node)
                .mapToInt(other -> other.strikes(now))
                .min()
                .orElse(0);
        if (node.strikes(now) >= 2 * best + STRIKE_MARGIN) {
            setAside(node, reason);
        }
    }

    private Stream<Node> otherUsableNodes(Node node) {
        return all.stream().filter(other -> other != node && other.isUsable());
    }

    private void setResting(Node node, boolean resting) {
        node.resting = resting;
        node.ranks.forEach(placement::reconsider);
    }
}
