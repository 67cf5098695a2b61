package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Grant.Source;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.spi.ResidentArgument.View;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The dispatcher's part for resident data: it has the bytes and the calls that the coordinator knows by number. */
public final class ResidentEffects implements DataEffect.Handler {
    private static final long MOST_LINEAGE_BYTES = 256 << 20;

    private final EffectRunner dispatcher;
    private final RankPort ranks;
    private final HostVersionCache shelf;
    private final LineageCalls recipes;
    private final Path mappedFolder;

    ResidentEffects(EffectRunner dispatcher, RankPort ranks, EffectContext parts) {
        this.dispatcher = dispatcher;
        this.ranks = ranks;
        shelf = parts.shelf();
        mappedFolder = parts.mappedFolder();
        recipes = new LineageCalls(
                Math.min(MOST_LINEAGE_BYTES, Runtime.getRuntime().maxMemory() / 16), this::tellNext);
    }

    public void create(ResidentVersion first, Payload value) {
        shelf.put(shelf.add(first), value);
        dispatcher.on(new DataEvent.Created(first.id, value.length()));
        shed();
    }

    public void restore(ResidentVersion version, long bytes) {
        shelf.add(version);
        dispatcher.on(new DataEvent.Created(version.id, bytes));
        onStored(version);
    }

    /** {@code stored} are the outputs of which an earlier start left checkpoints. */
    public void onCalled(Call call, Arguments arguments, List<ResidentVersion> stored) {
        // A writer that went out while the handle still held its version would have to work on a copy.
        dispatcher.inOneStep(() -> admit(call, arguments, stored));
    }

    private void admit(Call call, Arguments arguments, List<ResidentVersion> stored) {
        List<ResidentVersion> outputs = arguments.outputs();
        boolean finished = call.outcome instanceof Outcome.Value;
        if (!outputs.isEmpty()) {
            outputs.forEach(shelf::add);
            recipes.add(call, arguments);
            dispatcher.on(new DataEvent.Derived(call.id, arguments.uses(), finished));
            stored.forEach(this::onStored);
        }
        if (finished) {
            onEnded(call, arguments);
        } else if (call.dormant) {
            arguments.residents().forEach(use -> tell(use.from, What.PINNED));
        } else if (call.outcome == null) {
            dispatcher.submit(call);
        }
        arguments.residents().stream().filter(use -> use.writes).forEach(use -> tell(use.from, What.RELEASED));
    }

    void onEnded(Call call, Arguments arguments) {
        if (call.outcome instanceof Outcome.Value) {
            arguments.outputs().forEach(output -> output.previous = null);
            recipes.onFinished(call);
            shelf.setLineageOverflowing(recipes.isOverflowing());
        } else if (call.isRebuild()) {
            Thrown reason = Failures.ofRebuild(requireNonNull(call.outcome));
            arguments.outputs().forEach(output -> tellNext(new DataEvent.Unrecoverable(output.id, reason.pack())));
        }
    }

    public void deliver(ResidentVersion version, CompletableFuture<Payload> value) {
        HostVersionCache.Item item = shelf.get(version.id);
        item.awaitingValue.add(value);
        ask(item, What.WANTED);
    }

    public void store(ResidentVersion version, CompletableFuture<Payload> stored) {
        HostVersionCache.Item item = shelf.get(version.id);
        if (item.stored) {
            stored.complete(Payload.EMPTY);
        } else {
            item.awaitingStore.add(stored);
            ask(item, What.TO_STORE);
        }
    }

    /** Adds the versions that travel with the attempt to {@code parts}. */
    List<TaskPlan.Item> itemsFor(Arguments arguments, Grant grant, List<Payload> parts) {
        List<TaskPlan.Item> items = new ArrayList<>();
        for (int i = 0; i < grant.sources().size(); i++) {
            ResidentUse use = arguments.residents().get(i);
            Source source = grant.sources().get(i);
            long bytes = source == Source.NONE && use.from.array != null ? use.from.array.bytes() : 0;
            if (source == Source.HOST) {
                Payload value = shelf.valueOf(shelf.get(use.from.id));
                parts.add(value);
                bytes = value.length();
            }
            String file = use.view == View.MAPPED ? mappedFile(use.from.id).toString() : "";
            items.add(new TaskPlan.Item(
                    use.from.id, use.forCoordinator().to(), source, use.view, bytes, use.from.array, file));
        }
        return items;
    }

    @Override
    public void onFetch(DataEffect.Fetch effect) {
        dispatcher.afterCommit(() -> ranks.signalsTo(effect.rank()).fetch(effect.version()));
    }

    @Override
    public void onInstall(DataEffect.Install effect) {
        install(shelf.get(effect.version()), effect);
    }

    @Override
    public void onDrop(DataEffect.Drop effect) {
        dispatcher.afterCommit(() -> ranks.send(effect.rank(), new RankRequest.DropVersion(effect.version())));
    }

    @Override
    public void onCache(DataEffect.Cache effect) {
        HostVersionCache.Item item = shelf.get(effect.version());
        dispatcher.journal(
                new Entry.Moved(effect.version(), effect.from(), effect.value().length(), true));
        item.devices = effect.devices();
        shelf.put(item, effect.value());
        dispatcher.next(this::shed);
    }

    @Override
    public void onUncache(DataEffect.Uncache effect) {
        shelf.unload(shelf.get(effect.version()));
    }

    @Override
    public void onStore(DataEffect.Store effect) {
        store(shelf.get(effect.version()));
    }

    @Override
    public void onWriteForMapping(DataEffect.WriteForMapping effect) {
        map(shelf.get(effect.version()));
    }

    @Override
    public void onDeliver(DataEffect.Deliver effect) {
        HostVersionCache.Item item = shelf.get(effect.version());
        complete(item.awaitingValue, shelf.valueOf(item));
    }

    @Override
    public void onGiveUp(DataEffect.GiveUp effect) {
        HostVersionCache.Item item = shelf.get(effect.version());
        item.spoiledBy = Thrown.unpack(effect.thrown());
        refuseWaiters(item, item.spoiledBy);
    }

    @Override
    public void onFree(DataEffect.Free effect) {
        // Its stored copy may go only once the journal has what replaces it.
        shelf.unload(shelf.get(effect.version()));
        dispatcher.afterCommit(() -> shelf.free(effect.version()));
    }

    @Override
    public void onRebuild(DataEffect.Rebuild effect) {
        dispatcher.next(() -> recipes.rebuildOf(effect.task()).ifPresent(dispatcher::submit));
    }

    @Override
    public void onForgetWriter(DataEffect.ForgetWriter effect) {
        recipes.forget(effect.task());
        shelf.setLineageOverflowing(recipes.isOverflowing());
    }

    private void ask(HostVersionCache.Item item, What what) {
        if (item.spoiledBy != null) {
            refuseWaiters(item, item.spoiledBy);
        } else {
            tell(item.version, what);
        }
    }

    private void install(HostVersionCache.Item item, DataEffect.Install install) {
        Payload value = shelf.valueOf(item);
        TaskPlan.Item planned = new TaskPlan.Item(
                install.version(), Use.NOTHING, Source.HOST, View.VALUE, value.length(), item.version.array, "");
        Payload plan = dispatcher.attempts().planToInstall(planned, item.devices, install.slot());
        dispatcher.journal(new Entry.Moved(install.version(), install.rank(), value.length(), false));
        dispatcher.afterCommit(() -> ranks.send(install.rank(), new RankRequest.InstallVersion(plan, value)));
    }

    private void store(HostVersionCache.Item item) {
        Payload value = shelf.valueOf(item);
        dispatcher.afterCommit(() -> shelf.store(item, value, same -> {
            dispatcher.journal(new Entry.ResidentStored(item.version.id, value.length()));
            onStored(item.version);
        }));
    }

    private void map(HostVersionCache.Item item) {
        item.mapped = mappedFile(item.version.id);
        ArrayType array = requireNonNull(item.version.array);
        shelf.snapshots.writeForMapping(
                item.mapped, shelf.valueOf(item), array, same -> tell(item.version, What.MAPPED));
    }

    private void onStored(ResidentVersion version) {
        HostVersionCache.Item item = shelf.get(version.id);
        shelf.markStored(item);
        complete(item.awaitingStore, Payload.EMPTY);
        tell(version, What.STORED);
        shed();
    }

    private void shed() {
        shelf.shed().forEach(version -> dispatcher.on(new DataEvent.OfVersion(version, What.TO_STORE)));
    }

    private Path mappedFile(long version) {
        return mappedFolder.resolve("version" + version);
    }

    private void tell(ResidentVersion version, What what) {
        dispatcher.on(new DataEvent.OfVersion(version.id, what));
    }

    private void tellNext(Event event) {
        dispatcher.next(() -> dispatcher.on(event));
    }

    private static void complete(List<CompletableFuture<Payload>> waiters, Payload value) {
        waiters.forEach(waiter -> waiter.complete(value));
        waiters.clear();
    }

    private static void refuseWaiters(HostVersionCache.Item item, Thrown reason) {
        for (List<CompletableFuture<Payload>> waiters : List.of(item.awaitingValue, item.awaitingStore)) {
            waiters.forEach(
                    waiter -> waiter.completeExceptionally(new OffloadException("the resident " + reason.what())));
            waiters.clear();
        }
    }
}
