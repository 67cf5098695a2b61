package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.runtime.journal.Entry;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.protocol.Signal;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The dispatcher's part for the ranks themselves: starting, signalling and ending them, and orders to the pool. */
public final class PoolEffects {
    private final Map<Long, CompletableFuture<Boolean>> orders = new HashMap<>();
    private final EffectRunner dispatcher;
    private final RankPort ranks;
    private final Notices notices;
    private long lastOrder;

    PoolEffects(EffectRunner dispatcher, RankPort ranks, Notices notices) {
        this.dispatcher = dispatcher;
        this.ranks = ranks;
        this.notices = notices;
    }

    public void order(Order order, CompletableFuture<Boolean> done) {
        orders.put(++lastOrder, done);
        dispatcher.on(new Event.Ordered(lastOrder, order));
    }

    void on(Effect effect) {
        if (effect instanceof Effect.Admit admit) {
            dispatcher.journal(new Entry.RankJoined(admit.rank(), admit.node(), admit.replacement()));
        } else if (effect instanceof Effect.Resize resize) {
            dispatcher.journal(new Entry.Resized(resize.ranks()));
        } else if (effect instanceof Effect.Move move) {
            dispatcher.journal(new Entry.Migrating(move.from(), move.to()));
        } else if (effect instanceof Effect.Retire retire) {
            dispatcher.journal(new Entry.RankLeft(retire.rank(), retire.node()));
            dispatcher.afterCommit(() -> ranks.release(retire.rank()));
        } else if (effect instanceof Effect.Release release) {
            dispatcher.journal(new Entry.RankLost(release.rank(), release.node(), release.cause()));
            dispatcher.afterCommit(() -> onLost(release));
        } else {
            dispatcher.afterCommit(() -> carryOut(effect));
        }
    }

    private void onLost(Effect.Release release) {
        ranks.release(release.rank());
        if (release.joined()) {
            notices.loss(Failures.describeLoss(release));
        }
    }

    /** The effects that leave no record. */
    private void carryOut(Effect effect) {
        if (effect instanceof Effect.Spawn spawn) {
            ranks.spawn(spawn.rank(), spawn.node());
        } else if (effect instanceof Effect.SpawnGang gang) {
            ranks.spawnGang(gang.members());
        } else if (effect instanceof Effect.Ping ping) {
            ranks.signal(ping.rank(), Signal.PING, 0, 0);
        } else if (effect instanceof Effect.Recall recall) {
            ranks.signal(recall.rank(), Signal.RECALL, recall.upTo(), 0);
        } else if (effect instanceof Effect.Stop stop) {
            ranks.signal(stop.rank(), Signal.STOP, stop.attempt(), stop.interrupt() ? 1 : 0);
        } else if (effect instanceof Effect.Tell tell) {
            ranks.signal(tell.rank(), signalOf(tell.cue()), tell.attempt(), tell.number());
        } else if (effect instanceof Effect.Fence fence) {
            ranks.kill(fence.rank());
        } else if (effect instanceof Effect.Dismiss dismiss) {
            ranks.signal(dismiss.rank(), Signal.QUIT, 0, 0);
        } else if (effect instanceof Effect.Answer answer) {
            answer(requireNonNull(orders.remove(answer.order())), answer.problem());
        } else if (effect instanceof Effect.SetAside aside) {
            notices.warn("node " + aside.node() + " is set aside: " + aside.reason());
        } else if (effect instanceof Effect.Shrink shrink) {
            notices.warn("going on with fewer ranks: " + shrink.reason());
        } else {
            throw new OffloadException("no rank is left: " + ((Effect.Abort) effect).reason());
        }
    }

    private static Signal signalOf(Effect.Cue cue) {
        return switch (cue) {
            case SAVED -> Signal.SAVED;
            case SAVE_WANTED -> Signal.SAVE_WANTED;
            case ROLL_CALL -> Signal.ROLL_CALL;
            case ASK_ITERATION -> Signal.ASK_ITERATION;
            case SAVE_AT -> Signal.SAVE_AT;
            case YIELD_AT -> Signal.YIELD_AT;
            case GO_ON -> Signal.GO;
        };
    }

    private static void answer(CompletableFuture<Boolean> order, @Nullable String problem) {
        if (problem == null) {
            order.complete(true);
        } else {
            order.completeExceptionally(new OffloadException(problem));
        }
    }
}
