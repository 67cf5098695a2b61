package dev.offload.internal.runtime.loop.effects;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.References;
import java.util.function.Consumer;

/** Carries out what the coordinator decides about values. */
final class ValueEffects implements DataEffect.Handler {
    private final EventFeed feed;
    private final Commit commit;
    private final HeldSteps steps;
    private final RankPort ranks;
    private final ValueStores values;
    private final LargeResults results;
    private final TaskSaves saves;
    private final AttemptPlans plans;
    private final Submissions submissions;
    private final LineageCalls lineage;
    private final Consumer<String> relaunch;

    ValueEffects(
            EffectContext context, EffectParts parts, ValueParts with, AttemptPlans plans, Submissions submissions) {
        this.plans = plans;
        this.submissions = submissions;
        feed = context.feed();
        commit = context.commit();
        steps = context.steps();
        ranks = context.ranks();
        values = with.stores();
        results = with.results();
        saves = with.saves();
        lineage = with.lineage();
        relaunch = parts.relaunch();
    }

    @Override
    public void onSeal(DataEffect.Seal effect) {
        commit.then(() -> ranks.signalsTo(effect.rank()).fetch(effect.value()));
    }

    @Override
    public void onInstall(DataEffect.Install effect) {
        RankRequest request =
                new RankRequest.InstallVersion(plans.ofInstall(effect).pack());
        Step step = steps.about(effect.rank());
        step.write(new Entry.Moved(
                effect.value(), effect.rank(), effect.location().bytes().length(), false));
        step.then(() -> ranks.send(effect.rank(), request));
    }

    @Override
    public void onDrop(DataEffect.Drop effect) {
        steps.about(effect.rank()).then(() -> ranks.send(effect.rank(), new RankRequest.DropVersion(effect.value())));
    }

    @Override
    public void onOpenStore(DataEffect.OpenStore effect) {
        steps.about(effect.rank()).then(() -> ranks.send(effect.rank(), new RankRequest.OpenStore()));
    }

    @Override
    public void onPrefetch(DataEffect.Prefetch effect) {
        LocatedValue value = values.links.resolve(effect.location());
        values.order(
                effect.store(),
                store -> store.prefetch(value.ref(), 0, value.bytes().length(), value.sources()));
    }

    @Override
    public void onFree(DataEffect.Free effect) {
        values.order(effect.store(), store -> store.free(effect.bytesId()));
    }

    @Override
    public void onKeepOnly(DataEffect.KeepOnly effect) {
        long[] ids = effect.bytesIds().stream().mapToLong(Long::longValue).toArray();
        values.order(effect.store(), store -> store.keepOnly(ids));
    }

    @Override
    public void onWrite(DataEffect.Write effect) {
        values.write(effect);
    }

    @Override
    public void onWriteInherited(DataEffect.WriteInherited effect) {
        values.writeInherited(effect);
    }

    @Override
    public void onDelete(DataEffect.Delete effect) {
        values.files.release(effect.value(), effect.bytes().id());
    }

    @Override
    public void onNote(DataEffect.Note effect) {
        ValueBytes bytes = effect.bytes();
        Stored reference = bytes == null || bytes.inline() != null ? null : References.referenceOf(bytes);
        values.record(effect.value(), reference, effect.checksum(), false);
    }

    @Override
    public void onDeliver(DataEffect.Deliver effect) {
        values.waiters.onDelivered(effect.value(), values.links.resolve(effect.location()));
    }

    /** The next start makes the calls again, and with them their arguments and their residents' first values. */
    @Override
    public void onLost(DataEffect.Lost effect) {
        if (!saves.onLost(effect.value())) {
            steps.afterAll()
                    .then(() -> relaunch.accept("a value is lost that only a new start of the program can bring back"));
        }
    }

    @Override
    public void onGiveUp(DataEffect.GiveUp effect) {
        values.waiters.onGivenUp(effect.value(), Thrown.unpack(effect.thrown()));
    }

    @Override
    public void onRemake(DataEffect.Remake effect) {
        feed.later(() -> lineage.rebuildOf(effect.task()).ifPresent(submissions::submit));
    }

    @Override
    public void onDiverged(DataEffect.Diverged effect) {
        OffloadException failure = lineage.divergenceOf(effect.task());
        steps.afterAll().then(() -> {
            throw failure;
        });
    }

    @Override
    public void onForgetCall(DataEffect.ForgetCall effect) {
        lineage.forget(effect.task());
    }

    @Override
    public void onForget(DataEffect.Forget effect) {
        results.forget(effect.value());
        values.files.release(effect.value());
    }
}
