package dev.offload.internal.runtime.loop.effects;

import dev.offload.OffloadException;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Grant.Source;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.data.StoredCopies;
import dev.offload.internal.runtime.data.VersionBytes;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.internal.runtime.submission.Submission;
import dev.offload.internal.settings.Setting;
import dev.offload.spi.ResidentArgument.View;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Moves residents' versions between the ranks, the host's heap, the disk and the program. */
final class ResidentEffects implements DataEffect.Handler {
    /** How much a rank may keep of them; negative if the user has not said. */
    final long rankBudgetBytes;

    private final EventFeed feed;
    private final Commit commit;
    private final HeldSteps steps;
    private final DataJobs jobs;
    private final RankPort ranks;
    private final StoredCopies storedCopies;
    private final HostVersionCache cache;
    private final Submissions submissions;
    private final LineageCalls lineage;

    ResidentEffects(EffectContext context, EffectParts parts, Submissions submissions, LineageCalls lineage) {
        this.submissions = submissions;
        this.lineage = lineage;
        feed = context.feed();
        commit = context.commit();
        steps = context.steps();
        jobs = context.jobs();
        ranks = context.ranks();
        storedCopies = parts.storage().storedCopies;
        cache = new HostVersionCache(storedCopies, parts.heapBytes() / 4, parts.backpressure());
        Settings settings = parts.settings();
        rankBudgetBytes = settings.has(Setting.RESIDENT_MEMORY) ? settings.bytes(Setting.RESIDENT_MEMORY) : -1;
    }

    void create(ResidentVersion first, Payload value) {
        cache.put(cache.add(first), value);
        feed.on(new DataEvent.Created(first.id(), value.length()));
        evict();
    }

    void restore(ResidentVersion version, long bytes) {
        cache.add(version);
        feed.on(new DataEvent.Created(version.id(), bytes));
        onStored(version);
    }

    /** {@code stored} are the outputs of which an earlier start left stored copies. */
    void submit(Submission submission, List<ResidentVersion> stored) {
        // A writer that went out while the handle still held its version would have to work on a copy.
        feed.inOneStep(() -> admit(new TaskState(submission), submission.arguments(), stored));
    }

    void read(ResidentVersion version, CompletableFuture<Payload> value) {
        HostVersionCache.Item item = cache.get(version.id());
        item.awaitingValue.add(value);
        ask(item, What.WANTED);
    }

    void store(ResidentVersion version, CompletableFuture<Boolean> done) {
        HostVersionCache.Item item = cache.get(version.id());
        if (item.stored) {
            done.complete(true);
        } else {
            item.awaitingStore.add(done);
            ask(item, What.TO_STORE);
        }
    }

    void tell(ResidentVersion version, What what) {
        feed.on(new DataEvent.OfVersion(version.id(), what));
    }

    /** The versions that travel with an attempt. */
    List<VersionBytes> sentWith(Arguments arguments, Grant grant) {
        List<VersionBytes> versions = new ArrayList<>(0);
        for (int i = 0; i < grant.sources().size(); i++) {
            if (grant.sources().get(i) == Source.HOST) {
                versions.add(cache.get(arguments.residents().get(i).from().id()).bytes());
            }
        }
        return versions;
    }

    /** {@code sent} are the values of {@link #sentWith}. */
    List<TaskPlan.Item> planItems(Arguments arguments, Grant grant, List<Payload> sent) {
        List<TaskPlan.Item> items = new ArrayList<>();
        Iterator<Payload> values = sent.iterator();
        for (int i = 0; i < grant.sources().size(); i++) {
            ResidentUse use = arguments.residents().get(i);
            ArrayType array = use.from().array();
            Source source = grant.sources().get(i);
            long bytes = source == Source.NONE && array != null ? array.bytes() : 0;
            if (source == Source.HOST) {
                bytes = values.next().length();
            }
            String file = use.view() == View.MAPPED ? storedCopies.mappedFileName(use.from()) : "";
            items.add(new TaskPlan.Item(
                    use.from().id(), use.forCoordinator().to(), source, use.view(), bytes, array, file));
        }
        return items;
    }

    @Override
    public void onFetch(DataEffect.Fetch effect) {
        commit.then(() -> ranks.signalsTo(effect.rank()).fetch(effect.version()));
    }

    @Override
    public void onInstall(DataEffect.Install effect) {
        HostVersionCache.Item item = cache.get(effect.version());
        int devices = item.devices;
        withValue(item, effect.rank(), (value, step) -> {
            TaskPlan.Item planned = new TaskPlan.Item(
                    effect.version(), Use.NOTHING, Source.HOST, View.VALUE, value.length(), item.version.array(), "");
            Payload plan = new TaskPlan(devices, effect.slot(), rankBudgetBytes, 0, null, List.of(planned)).pack();
            step.write(new Entry.Moved(effect.version(), effect.rank(), value.length(), false));
            step.then(() -> ranks.send(effect.rank(), new RankRequest.InstallVersion(plan, value)));
        });
    }

    @Override
    public void onDrop(DataEffect.Drop effect) {
        steps.about(effect.rank()).then(() -> ranks.send(effect.rank(), new RankRequest.DropVersion(effect.version())));
    }

    @Override
    public void onCache(DataEffect.Cache effect) {
        HostVersionCache.Item item = cache.get(effect.version());
        commit.write(
                new Entry.Moved(effect.version(), effect.from(), effect.value().length(), true));
        item.devices = effect.devices();
        cache.put(item, effect.value());
        feed.later(this::evict);
    }

    @Override
    public void onUncache(DataEffect.Uncache effect) {
        cache.unload(cache.get(effect.version()));
    }

    /** A stored copy is of no use before its writer's record is in the journal. */
    @Override
    public void onStore(DataEffect.Store effect) {
        HostVersionCache.Item item = cache.get(effect.version());
        VersionBytes bytes = item.bytes();
        steps.afterAll()
                .then(() -> cache.store(item, bytes, length -> {
                    commit.write(new Entry.ResidentStored(effect.version(), length));
                    onStored(item.version);
                }));
    }

    @Override
    public void onWriteForMapping(DataEffect.WriteForMapping effect) {
        HostVersionCache.Item item = cache.get(effect.version());
        item.mapped = true;
        storedCopies.writeForMapping(item.bytes(), () -> tell(item.version, What.MAPPED));
    }

    @Override
    public void onDeliver(DataEffect.Deliver effect) {
        HostVersionCache.Item item = cache.get(effect.version());
        List<CompletableFuture<Payload>> waiters = List.copyOf(item.awaitingValue);
        item.awaitingValue.clear();
        withValue(item, null, (value, step) -> waiters.forEach(waiter -> waiter.complete(value)));
    }

    @Override
    public void onGiveUp(DataEffect.GiveUp effect) {
        HostVersionCache.Item item = cache.get(effect.version());
        item.lostBy = Thrown.unpack(effect.thrown());
        refuseWaiters(item, item.lostBy);
    }

    /** Its stored copy may go only once the journal has what replaces it, and no job is to read it. */
    @Override
    public void onFree(DataEffect.Free effect) {
        cache.unload(cache.get(effect.version()));
        steps.afterAll().then(() -> cache.free(effect.version()));
    }

    @Override
    public void onRebuild(DataEffect.Rebuild effect) {
        feed.later(() -> lineage.rebuildOf(effect.task()).ifPresent(submissions::submit));
    }

    @Override
    public void onForgetWriter(DataEffect.ForgetWriter effect) {
        lineage.forget(effect.task());
    }

    private void admit(TaskState task, Arguments arguments, List<ResidentVersion> stored) {
        boolean finished = task.outcome instanceof Outcome.Value;
        if (arguments.writes()) {
            arguments.outputs().forEach(cache::add);
            lineage.add(task, arguments);
            feed.on(new DataEvent.Derived(task.call.id, arguments.uses(), finished));
            stored.forEach(this::onStored);
        }
        if (finished) {
            lineage.onEnded(task, arguments);
        } else if (task.call.completion.isDormant()) {
            arguments.residents().forEach(use -> tell(use.from(), What.PINNED));
        } else if (task.outcome == null) {
            submissions.submitAdmitted(task);
        }
        arguments.residents().stream().filter(ResidentUse::writes).forEach(use -> tell(use.from(), What.RELEASED));
    }

    private void withValue(HostVersionCache.Item item, @Nullable RankId rank, BiConsumer<Payload, Step> use) {
        VersionBytes bytes = item.bytes();
        if (bytes.onHeap() != null) {
            use.accept(bytes.onHeap(), steps.about(null, rank));
        } else {
            steps.afterJob(null, rank, jobs.readVersion(bytes), use);
        }
    }

    private void ask(HostVersionCache.Item item, What what) {
        if (item.lostBy != null) {
            refuseWaiters(item, item.lostBy);
        } else {
            tell(item.version, what);
        }
    }

    private void onStored(ResidentVersion version) {
        HostVersionCache.Item item = cache.get(version.id());
        cache.markStored(item);
        item.awaitingStore.forEach(waiter -> waiter.complete(true));
        item.awaitingStore.clear();
        tell(version, What.STORED);
        evict();
    }

    private void evict() {
        cache.evict().forEach(version -> tell(version, What.TO_STORE));
    }

    private static void refuseWaiters(HostVersionCache.Item item, Thrown reason) {
        OffloadException refusal = new OffloadException("the resident " + reason.what());
        item.awaitingValue.forEach(waiter -> waiter.completeExceptionally(refusal));
        item.awaitingStore.forEach(waiter -> waiter.completeExceptionally(refusal));
        item.awaitingValue.clear();
        item.awaitingStore.clear();
    }
}
