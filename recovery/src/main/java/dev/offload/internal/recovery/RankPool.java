package dev.offload.internal.recovery;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the wanted number of ranks alive, spread over the nodes that can be trusted. */
final class RankPool {
    static final int MAX_FAILED_STARTS = 5;
    /** How many more strikes than the best other node set a node aside. Trouble that hits all alike sets none aside. */
    static final int STRIKE_MARGIN = 4;

    private final Map<RankId, Rank> ranks = new LinkedHashMap<>();
    private final List<Node> nodes;
    private final Placement placement;
    private final RunClock clock;
    private final Consumer<Effect> effects;
    private @Nullable String shortfall;
    private boolean shortfallTold;

    RankPool(List<Node> nodes, Placement placement, RunClock clock, Consumer<Effect> effects) {
        this.nodes = nodes;
        this.placement = placement;
        this.clock = clock;
        this.effects = effects;
    }

    @Nullable
    Rank find(RankId id) {
        return ranks.get(id);
    }

    List<Rank> snapshot() {
        return List.copyOf(ranks.values());
    }

    void fill(int wanted) {
        boolean hasSlots = true;
        for (int number = 0; number < wanted && hasSlots; number++) {
            hasSlots = spawn(new RankId(number, 1), 0, null);
        }
    }

    void admit(Rank rank, boolean exact) {
        rank.state = Rank.State.READY;
        rank.exact = exact;
        rank.heardAtNanos = clock.nowNanos();
        rank.pingedAtNanos = clock.nowNanos();
        effects.accept(new Effect.Admit(rank.id, rank.node.name));
        placement.reconsider(rank);
        if (rank.node.setAside) {
            retire(rank);
        }
        tellShortfall();
    }

    void fence(Rank rank, String cause, boolean atFault) {
        if (rank.state == Rank.State.READY) {
            rank.state = Rank.State.FENCED;
            rank.fenceCause = cause;
            rank.atFault = atFault;
            rank.fencedAtNanos = clock.nowNanos();
            placement.reconsider(rank);
            effects.accept(new Effect.Fence(rank.id));
        }
    }

    void remove(Rank rank) {
        rank.state = Rank.State.ENDED;
        ranks.remove(rank.id);
        rank.node.ranks.remove(rank);
        placement.reconsider(rank);
    }

    void replace(Rank lost, boolean failedToStart, String cause) {
        if (lost.atFault) {
            strike(lost.node, "its ranks keep dying");
        }
        int failedStarts = failedToStart && !lost.node.setAside ? lost.failedStarts + 1 : 0;
        if (failedStarts < MAX_FAILED_STARTS) {
            spawn(lost.id.successor(), failedStarts, failedToStart ? lost.node : null);
        } else {
            fallShort("rank " + lost.id.number() + " failed to start " + failedStarts + " times (last on "
                    + lost.node.name + ": " + cause + ")");
        }
    }

    void onTaskSucceeded(TaskNode task, Node node) {
        node.failuresInARow = 0;
        if (task.troubleOn != null && task.troubleOn != node && task.retries > 0) {
            strike(task.troubleOn, "tasks that fail there succeed elsewhere");
        }
    }

    /** A node that fails every task at once would otherwise take the whole queue. */
    void onTaskThrew(Node node) {
        node.failuresInARow++;
        List<Node> others = node.restEarnedNanos() == 0
                ? List.of()
                : nodes.stream()
                        .filter(other -> other != node && other.isInUse())
                        .toList();
        if (!others.isEmpty()) {
            node.restEndsAtNanos = clock.nowNanos() + node.restEarnedNanos();
            setResting(node, true);
        }
    }

    void endRests() {
        boolean anyWorks = nodes.stream().anyMatch(node -> node.isInUse() && !node.resting);
        for (Node node : nodes) {
            if (node.resting && (!anyWorks || clock.nowNanos() >= node.restEndsAtNanos)) {
                setResting(node, false);
            }
        }
    }

    /** The last node is never set aside. */
    void setAside(Node node, String reason) {
        if (!node.setAside && otherUsableNodes(node).findAny().isPresent()) {
            node.setAside = true;
            effects.accept(new Effect.SetAside(node.name, reason));
            node.ranks.forEach(this::retire);
        }
    }

    private void retire(Rank rank) {
        fence(rank, "its node was set aside", false);
    }

    private void strike(Node node, String reason) {
        long now = clock.nowNanos();
        node.strike(now);
        int best = otherUsableNodes(node)
                .mapToInt(other -> other.strikes(now))
                .min()
                .orElse(0);
        if (node.strikes(now) - best >= STRIKE_MARGIN) {
            setAside(node, reason);
        }
    }

    private Stream<Node> otherUsableNodes(Node node) {
        return nodes.stream().filter(other -> other != node && !other.setAside);
    }

    private void setResting(Node node, boolean resting) {
        node.resting = resting;
        node.ranks.forEach(placement::reconsider);
    }

    private boolean spawn(RankId id, int failedStarts, @Nullable Node lastResort) {
        Node emptiest = nodes.stream()
                .filter(node -> !node.setAside && node.ranks.size() < node.slots)
                .min(Comparator.comparingInt(node -> node == lastResort ? Integer.MAX_VALUE : node.ranks.size()))
                .orElse(null);
        if (emptiest == null) {
            fallShort("no node has a free slot for rank " + id.number());
            return false;
        }
        Rank rank = new Rank(id, emptiest, failedStarts);
        ranks.put(id, rank);
        emptiest.ranks.add(rank);
        effects.accept(new Effect.Spawn(id, emptiest.name));
        return true;
    }

    private void fallShort(String reason) {
        shortfall = reason;
        if (ranks.isEmpty()) {
            effects.accept(new Effect.Abort(reason));
        } else {
            tellShortfall();
        }
    }

    /** Waits for a rank that works, so that a run in which none can start gets the error alone. */
    private void tellShortfall() {
        if (shortfall != null
                && !shortfallTold
                && ranks.values().stream().anyMatch(rank -> rank.state == Rank.State.READY)) {
            shortfallTold = true;
            effects.accept(new Effect.Shrink(shortfall));
        }
    }
}
