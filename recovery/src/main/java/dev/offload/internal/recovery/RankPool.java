package dev.offload.internal.recovery;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the wanted number of ranks alive. */
final class RankPool {
    static final int MAX_FAILED_STARTS = 5;

    final Nodes nodes;

    private final Map<RankId, Rank> ranks = new LinkedHashMap<>();
    private final Map<Integer, Integer> incarnations = new HashMap<>();
    private final Placement placement;
    private final Departures departures;
    private final RunClock clock;
    private final Consumer<Effect> effects;
    private int wanted;
    private int spares;
    private @Nullable String shortfall;
    private boolean shortfallTold;

    RankPool(List<Node> nodes, Placement placement, Departures departures, RunClock clock, Consumer<Effect> effects) {
        this.departures = departures;
        this.nodes = new Nodes(nodes, placement, this::retire, clock, effects);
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

    /** The ranks that count towards the run's size, by number. */
    List<Rank> members() {
        return ranks.values().stream()
                .filter(Rank::isInPool)
                .sorted(Comparator.comparingInt(rank -> rank.id.number()))
                .toList();
    }

    int wanted() {
        return wanted;
    }

    boolean isStarting() {
        return ranks.values().stream().anyMatch(rank -> rank.isInPool() && rank.state == Rank.State.STARTING);
    }

    void start(int wanted, int spares) {
        this.wanted = wanted;
        this.spares = spares;
        grow();
    }

    /** The ranks with the highest numbers leave. */
    void resize(int wanted) {
        this.wanted = wanted;
        effects.accept(new PoolEffect.Resize(wanted));
        List<Rank> members = members();
        members.stream().skip(wanted).forEach(this::sendOff);
        grow();
    }

    /** On each node, the ranks with the highest numbers leave. */
    void allot(Map<String, Integer> slotsByNode) {
        for (Node node : nodes.all) {
            node.slots = slotsByNode.getOrDefault(node.name, 0);
            members().stream()
                    .filter(rank -> rank.node == node)
                    .skip(node.slots)
                    .forEach(this::sendOff);
        }
        resize((int) nodes.slots());
    }

    /** Starts a rank with the same number on another node. The old one works on until that is ready. */
    Rank relocate(Rank rank, Node to) {
        Rank successor = spawnOn(to, rank.id.number(), 0);
        successor.predecessor = rank;
        rank.hasSuccessor = true;
        return successor;
    }

    /** A member has its seat's number. The caller has it spawned. */
    Rank addMember(Rank seat, Gang gang) {
        Rank member = add(seat.node, seat.id.number(), 0);
        member.gang = gang;
        return member;
    }

    /** False if it is the last node in use. */
    boolean drain(Node node) {
        if (nodes.isLastUsable(node)) {
            return false;
        }
        node.setAside = true;
        for (Rank rank : List.copyOf(node.ranks)) {
            Node to = rank.isInPool() ? nodes.emptiest(null, null) : null;
            if (to != null) {
                relocate(rank, to);
            } else if (!rank.hasSuccessor && rank.gang == null) {
                sendOff(rank);
            }
        }
        wanted = (int) Math.min(wanted, nodes.slots());
        grow();
        return true;
    }

    void admit(Rank rank, boolean exact) {
        rank.state = Rank.State.READY;
        rank.exact = exact;
        rank.heardAtNanos = clock.nowNanos();
        rank.pingedAtNanos = clock.nowNanos();
        effects.accept(new PoolEffect.Admit(rank.id, rank.node.name, rank.replacement));
        placement.reconsider(rank);
        if (rank.node.setAside && !rank.leaving && !rank.hasSuccessor) {
            retire(rank);
        }
        relieve(rank, rank);
        tellShortfall();
    }

    void fence(Rank rank, String cause, boolean atFault) {
        if (rank.state == Rank.State.READY || rank.state == Rank.State.DISMISSED) {
            rank.state = Rank.State.FENCED;
            rank.fenceCause = cause;
            rank.atFault = atFault;
            rank.fencedAtNanos = clock.nowNanos();
            placement.reconsider(rank);
            effects.accept(new PoolEffect.Fence(rank.id));
        }
    }

    void remove(Rank rank) {
        rank.state = Rank.State.ENDED;
        ranks.remove(rank.id);
        rank.node.ranks.remove(rank);
        placement.reconsider(rank);
    }

    /** Returns the rank that takes its place in the pool, if there is one. */
    @Nullable
    Rank replace(Rank lost, boolean failedToStart, String cause) {
        if (lost.atFault) {
            nodes.strike(lost.node, "its ranks keep dying");
        }
        relieve(lost, null);
        if (lost.leaving || lost.hasSuccessor) {
            return null;
        }
        int failedStarts = failedToStart && !lost.node.setAside ? lost.failedStarts + 1 : 0;
        if (failedStarts < MAX_FAILED_STARTS) {
            Rank promoted = lost.spare ? null : promoteSpare(false);
            boolean asSpare = lost.spare || promoted != null;
            Rank replacement =
                    spawn(lost.id.number(), asSpare, failedStarts, lost.node, failedToStart ? lost.node : null);
            if (replacement != null) {
                replacement.replacement = true;
                replacement.record.repeatsPredecessor = lost.keptFailing && replacement.node == lost.node;
            }
            return asSpare ? promoted : replacement;
        }
        Rank promoted = lost.spare ? null : promoteSpare(true);
        if (!lost.spare && promoted == null) {
            fallShort("rank " + lost.id.number() + " failed to start " + failedStarts + " times (last on "
                    + lost.node.name + ": " + cause + ")");
        }
        return promoted;
    }

    private void retire(Rank rank) {
        fence(rank, "its node was set aside", false);
    }

    private void relieve(Rank successor, @Nullable Rank heir) {
        Rank predecessor = successor.predecessor;
        if (predecessor != null) {
            successor.predecessor = null;
            if (heir != null) {
                effects.accept(new PoolEffect.Move(predecessor.id, heir.id));
            }
            departures.begin(predecessor, heir);
        }
    }

    private void sendOff(Rank rank) {
        relieve(rank, null);
        departures.begin(rank, null);
    }

    private void grow() {
        int missing = wanted - members().size();
        while (missing > 0 && promoteSpare(false) != null) {
            missing--;
        }
        Set<Integer> taken = ranks.values().stream()
                .filter(rank -> !rank.leaving && rank.gang == null)
                .map(rank -> rank.id.number())
                .collect(Collectors.toSet());
        PrimitiveIterator.OfInt free = IntStream.iterate(0, number -> number + 1)
                .filter(number -> !taken.contains(number))
                .iterator();
        while (missing > 0 && spawn(free.nextInt(), false, 0, null, null) != null) {
            missing--;
        }
        for (long i = ranks.values().stream()
                        .filter(rank -> rank.spare && !rank.leaving)
                        .count();
                i < spares;
                i++) {
            spawn(free.nextInt(), true, 0, null, null);
        }
    }

    /** Puts a spare to work, if there is one on a node with a free slot. */
    private @Nullable Rank promoteSpare(boolean orStarting) {
        for (Rank rank : spares == 0 ? List.<Rank>of() : ranks.values()) {
            if (rank.spare
                    && !rank.leaving
                    && (rank.state == Rank.State.READY || (orStarting && rank.state == Rank.State.STARTING))
                    && rank.node.slotsTaken() < rank.node.slots) {
                rank.spare = false;
                placement.reconsider(rank);
                return rank;
            }
        }
        return null;
    }

    private @Nullable Rank spawn(
            int number, boolean spare, int failedStarts, @Nullable Node home, @Nullable Node lastResort) {
        Node node = spare ? nodes.forSpare() : nodes.emptiest(home, lastResort);
        if (node == null) {
            fallShort("no node has a free slot for rank " + number);
            return null;
        }
        Rank rank = spawnOn(node, number, failedStarts);
        rank.spare = spare;
        return rank;
    }

    private Rank spawnOn(Node node, int number, int failedStarts) {
        Rank rank = add(node, number, failedStarts);
        effects.accept(new PoolEffect.Spawn(rank.id, node.name));
        return rank;
    }

    private Rank add(Node node, int number, int failedStarts) {
        Rank rank = new Rank(new RankId(number, incarnations.merge(number, 1, Integer::sum)), node, failedStarts);
        ranks.put(rank.id, rank);
        node.ranks.add(rank);
        return rank;
    }

    private void fallShort(String reason) {
        shortfall = reason;
        if (ranks.values().stream().noneMatch(Rank::isInPool)) {
            effects.accept(new PoolEffect.Abort(reason));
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
            effects.accept(new PoolEffect.Shrink(shortfall));
        }
    }
}
