package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.log.Notices;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The dispatcher's part for the ranks themselves: starting, signalling and ending them, and orders to the pool. */
public final class PoolEffects implements PoolEffect.Handler {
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

    @Override
    public void onSpawn(PoolEffect.Spawn effect) {
        dispatcher.afterCommit(() -> ranks.spawn(effect.rank(), effect.node()));
    }

    @Override
    public void onSpawnGang(PoolEffect.SpawnGang effect) {
        dispatcher.afterCommit(() -> ranks.spawnGang(effect.members()));
    }

    @Override
    public void onAdmit(PoolEffect.Admit effect) {
        dispatcher.journal(new Entry.RankJoined(effect.rank(), effect.node(), effect.replacement()));
    }

    @Override
    public void onPing(PoolEffect.Ping effect) {
        dispatcher.afterCommit(() -> ranks.signalsTo(effect.rank()).ping());
    }

    @Override
    public void onFence(PoolEffect.Fence effect) {
        dispatcher.afterCommit(() -> ranks.kill(effect.rank()));
    }

    @Override
    public void onDismiss(PoolEffect.Dismiss effect) {
        dispatcher.afterCommit(() -> ranks.signalsTo(effect.rank()).quit());
    }

    @Override
    public void onRemoveLost(PoolEffect.RemoveLost effect) {
        dispatcher.journal(new Entry.RankLost(effect.rank(), effect.node(), effect.cause()));
        dispatcher.afterCommit(() -> onLost(effect));
    }

    @Override
    public void onRemoveDismissed(PoolEffect.RemoveDismissed effect) {
        dispatcher.journal(new Entry.RankLeft(effect.rank(), effect.node()));
        dispatcher.afterCommit(() -> ranks.release(effect.rank()));
    }

    @Override
    public void onAnswer(PoolEffect.Answer effect) {
        dispatcher.afterCommit(() -> answer(requireNonNull(orders.remove(effect.order())), effect.problem()));
    }

    @Override
    public void onResize(PoolEffect.Resize effect) {
        dispatcher.journal(new Entry.Resized(effect.ranks()));
    }

    @Override
    public void onMove(PoolEffect.Move effect) {
        dispatcher.journal(new Entry.Migrating(effect.from(), effect.to()));
    }

    @Override
    public void onSetAside(PoolEffect.SetAside effect) {
        dispatcher.afterCommit(() -> notices.warn("node " + effect.node() + " is set aside: " + effect.reason()));
    }

    @Override
    public void onShrink(PoolEffect.Shrink effect) {
        dispatcher.afterCommit(() -> notices.warn("going on with fewer ranks: " + effect.reason()));
    }

    @Override
    public void onAbort(PoolEffect.Abort effect) {
        dispatcher.afterCommit(() -> {
            throw new OffloadException("no rank is left: " + effect.reason());
        });
    }

    private void onLost(PoolEffect.RemoveLost release) {
        ranks.release(release.rank());
        if (release.joined()) {
            notices.loss(Failures.describeLoss(release));
        }
    }

    private static void answer(CompletableFuture<Boolean> order, @Nullable String problem) {
        if (problem == null) {
            order.complete(true);
        } else {
            order.completeExceptionally(new OffloadException(problem));
        }
    }
}
