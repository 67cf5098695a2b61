package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out what users ask of the pool, and answers each order when it is done. */
final class Orders {
    private record Open(BooleanSupplier isDue, Runnable next) {}

    private static final class Refusal extends RuntimeException {
        Refusal(String reason) {
            super(reason, null, false, false);
        }
    }

    private final List<Open> open = new ArrayList<>();
    private final RankPool pool;
    private final Placement placement;
    private final Residents residents;
    private final Departures departures;
    private final Consumer<Effect> effects;

    Orders(RankPool pool, Placement placement, Residents residents, Departures departures, Consumer<Effect> effects) {
        this.placement = placement;
        this.pool = pool;
        this.residents = residents;
        this.departures = departures;
        this.effects = effects;
    }

    void take(long id, Order order) {
        try {
            order.accept(new Starter(id)).run();
        } catch (Refusal refusal) {
            answer(id, refusal.getMessage());
        }
    }

    void advance() {
        for (int i = 0; i < open.size(); ) {
            if (open.get(i).isDue().getAsBoolean()) {
                open.remove(i).next().run();
            } else {
                i++;
            }
        }
    }

    private void answer(long id, @Nullable String problem) {
        effects.accept(new PoolEffect.Answer(id, problem));
    }

    private void migrate(long id, Rank from, Rank to) {
        if (from == to) {
            throw new Refusal("rank " + from.id.number() + " cannot migrate to itself");
        }
        for (Rank rank : List.of(from, to)) {
            if (rank.emptying) {
                throw new Refusal("rank " + rank.id.number() + " is being migrated already");
            }
        }
        if (to.state == Rank.State.STARTING) {
            Order again = new Order.Migrate(from.id.number(), to.id.number());
            open.add(new Open(() -> to.state != Rank.State.STARTING, () -> take(id, again)));
            return;
        }
        effects.accept(new PoolEffect.Move(from.id, to.id));
        residents.empty(from, to);
        open.add(new Open(() -> isEmpty(from) && to.holdings.arriving.isEmpty(), () -> {
            from.emptying = from.leaving;
            from.heir = null;
            answer(id, null);
        }));
    }

    private void migrate(long id, Rank from, Node node) {
        if (from.node == node || !node.isUsable()) {
            throw new Refusal(
                    !node.isUsable()
                            ? "node " + node.name + " is out of use"
                            : "rank " + from.id.number() + " is on " + node.name + " already");
        }
        Optional<Rank> there = node.ranks.stream()
                .filter(rank -> rank.isInPool() && !rank.emptying)
                .min(Comparator.comparingLong(rank -> rank.holdings.bytes()));
        if (there.isPresent()) {
            migrate(id, from, there.get());
            return;
        }
        if (node.slotsTaken() >= node.slots) {
            throw new Refusal("all ranks of node " + node.name + " are being migrated, and it has no free slot");
        }
        Rank successor = pool.relocate(from, node);
        open.add(new Open(() -> successor.state != Rank.State.STARTING, () -> {
            String problem = successor.state == Rank.State.ENDED
                    ? "rank " + from.id.number() + " could not be started on " + node.name
                    : null;
            open.add(new Open(
                    () -> from.state == Rank.State.ENDED && successor.holdings.arriving.isEmpty(),
                    () -> answer(id, problem)));
        }));
    }

    private void drain(long id, Node node) {
        if (!pool.drain(node)) {
            throw new Refusal("node " + node.name + " is the last one in use");
        }
        open.add(new Open(
                () -> node.ranks.isEmpty()
                        && !pool.isStarting()
                        && pool.members().stream().allMatch(rank -> rank.holdings.arriving.isEmpty()),
                () -> answer(id, null)));
    }

    private void resize(long id, Order.Resize order) {
        if (order.ranks() > pool.nodes.slots()) {
            throw new Refusal(
                    "the run's nodes have " + pool.nodes.slots() + " slots, too few for " + order.ranks() + " ranks");
        }
        pool.resize(order.ranks());
        answerAtSize(id, order.awaitLeavers());
    }

    private void allot(long id, Map<String, Integer> slots) {
        if (pool.nodes.all.stream().noneMatch(node -> !node.setAside && slots.getOrDefault(node.name, 0) > 0)) {
            throw new Refusal("the run can use none of the nodes " + slots.keySet());
        }
        pool.allot(slots);
        answerAtSize(id, true);
    }

    private void answerAtSize(long id, boolean awaitLeavers) {
        open.add(new Open(() -> !pool.isStarting() && (!awaitLeavers || departures.areOver()), () -> {
            int size = pool.members().size();
            answer(id, size < pool.wanted() ? "only " + size + " ranks could be started" : null);
        }));
    }

    private void suspend(long id) {
        placement.halt();
        for (Rank rank : pool.snapshot()) {
            if (rank.state == Rank.State.READY && !rank.held.isEmpty()) {
                if (rank.gang == null) {
                    placement.recall(rank);
                }
                effects.accept(new AttemptEffect.Tell(rank.id, AttemptEffect.Instruction.SAVE_WANTED, 0, 0));
            }
        }
        open.add(new Open(
                () -> pool.snapshot().stream()
                        .flatMap(rank -> rank.held.stream())
                        .allMatch(attempt -> attempt.savedWhenAsked || attempt.waiting),
                () -> answer(id, null)));
    }

    /** A task that is running may yet leave a version there. */
    private static boolean isEmpty(Rank rank) {
        return rank.state == Rank.State.ENDED
                || (rank.holdings.isEmpty()
                        && rank.held.stream()
                                .allMatch(attempt -> attempt.task.needs.uses().isEmpty()));
    }

    private Rank rankNumbered(int number) {
        List<Rank> ranks = pool.members();
        return ranks.stream()
                .filter(rank -> rank.id.number() == number)
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no rank " + number + ". The ranks are "
                        + ranks.stream().map(rank -> rank.id.number()).toList()));
    }

    private Node nodeNamed(String name) {
        return pool.nodes.all.stream()
                .filter(node -> node.name.equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no node " + name + ". The nodes are "
                        + pool.nodes.all.stream().map(node -> node.name).toList()));
    }

    private final class Starter implements Order.Handler<Runnable> {
        private final long id;

        Starter(long id) {
            this.id = id;
        }

        @Override
        public Runnable onMigrate(Order.Migrate order) {
            return () -> migrate(id, rankNumbered(order.fromRank()), rankNumbered(order.toRank()));
        }

        @Override
        public Runnable onMigrateToNode(Order.MigrateToNode order) {
            return () -> migrate(id, rankNumbered(order.fromRank()), nodeNamed(order.node()));
        }

        @Override
        public Runnable onDrain(Order.Drain order) {
            return () -> drain(id, nodeNamed(order.node()));
        }

        @Override
        public Runnable onSuspend(Order.Suspend order) {
            return () -> suspend(id);
        }

        @Override
        public Runnable onResize(Order.Resize order) {
            return () -> resize(id, order);
        }

        @Override
        public Runnable onAllot(Order.Allot order) {
            return () -> allot(id, order.slotsByNode());
        }
    }
}
