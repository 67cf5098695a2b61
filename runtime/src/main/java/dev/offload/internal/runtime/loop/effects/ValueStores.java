package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.recovery.data.ValueIds;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.data.ValueFileNames;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.values.StoreLinks;
import dev.offload.internal.runtime.loop.values.UsageRecords;
import dev.offload.internal.runtime.loop.values.ValueFiles;
import dev.offload.internal.runtime.loop.values.ValueWaiters;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.ValueRef;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries out what the coordinator orders of the stores and the run's folder, and tells it what comes of that. */
final class ValueStores implements StoreLinks.Listener {
    final StoreLinks links;
    final ValueFiles files;
    final ValueWaiters waiters;
    final UsageRecords usage;

    private record Maker(long id) implements HeldSteps.Task {
        @Override
        public List<Call> awaited() {
            return List.of();
        }
    }

    /** By the ids of their bytes. */
    private final Map<Long, DataEffect.Write> writes = new HashMap<>();

    /** The stores that are writing inherited bytes, by the ids of those. */
    private final Map<Long, Long> inheritedWrites = new HashMap<>();

    /** The ids of the bytes in {@link #writes} whose files the journal is to force. */
    private final Set<Long> unforced = new HashSet<>();

    private final List<Runnable> awaitingWrite = new ArrayList<>();
    private final EffectParts parts;
    private final EventFeed feed;
    private final HeldSteps steps;
    private final DataJobs jobs;
    private final ValueFileNames names;
    private boolean folderMade;
    private @Nullable Runnable afterInheritedWrites;

    ValueStores(EffectContext context, EffectParts parts) {
        this.parts = parts;
        feed = context.feed();
        steps = context.steps();
        jobs = context.jobs();
        names = parts.storage().valueFiles;
        links = new StoreLinks(parts.stores(), parts.storage(), parts.faults(), this);
        files = new ValueFiles(names, steps, parts.storage().deleter);
        waiters = new ValueWaiters(feed::next);
        usage = new UsageRecords(entry -> steps.afterAll().write(entry));
    }

    /** Nothing is worth writing for a later host if none can follow. */
    DataEvent.Purpose ifResumable(DataEvent.Purpose purpose) {
        return names.outlastHost() ? purpose : DataEvent.Purpose.READ;
    }

    /** Null if its bytes are nowhere. */
    @Nullable
    LocatedValue locate(long value) {
        Location location = feed.locate(value);
        return location == null ? null : links.resolve(location);
    }

    /** For a value that no task returned. It is held once. */
    void create(long value, Location location) {
        if (location.saved() && location.bytes().inline() == null) {
            files.adopt(value, location.bytes().id());
        }
        feed.next(new DataEvent.Created(value, location));
    }

    void count(long value, DataEvent.Claim claim) {
        feed.next(new DataEvent.Counted(value, claim));
    }

    void release(long value) {
        count(value, DataEvent.Claim.RELEASED);
    }

    /** Follows the records so far: bytes must not go before the journal has what was made of them. */
    void order(long store, Consumer<StoreOrders> order) {
        steps.afterAll().then(() -> links.order(store, order));
    }

    /** Only what a task has made can be found again by a resumed run. */
    void record(long value, @Nullable Stored bytes, long digest, boolean durable) {
        if (value > 0) {
            steps.afterAll(new Maker(ValueIds.makerOf(value)), null)
                    .write(new Entry.Located(value, bytes == null ? new Stored.NotKept(0) : bytes, digest, durable));
        }
    }

    void write(DataEffect.Write write) {
        ValueBytes bytes = write.location().bytes();
        if (bytes.inline() != null) {
            onDurable(write);
            return;
        }
        writes.put(bytes.id(), write);
        files.onWriteOrdered(write.value(), bytes.id());
        Long from = write.location().stores().get(0);
        if (!from.equals(inheritedWrites.remove(bytes.id()))) {
            ValueRef value = References.refOf(bytes);
            if (mayGoToDiskWithJournal(write.value(), from)) {
                unforced.add(bytes.id());
                orderWrite(from, store -> names.orderUnforcedWrite(store, value));
            } else {
                orderWrite(from, store -> names.orderWrite(store, value));
            }
        }
        continueIfInheritedAreWritten();
    }

    /** A join does not wait for the disk if only this node's death, which costs the journal its last second too, can lose the file. */
    private boolean mayGoToDiskWithJournal(long value, long store) {
        return ValueIds.isResult(value)
                && waiters.isWantedFor(value, DataEvent.Purpose.HAND_OVER)
                && links.isOnThisNode(store);
    }

    void writeInherited(DataEffect.WriteInherited write) {
        if (files.needsInherited(write.bytesId())) {
            inheritedWrites.put(write.bytesId(), write.store());
            ValueRef value = links.inherited(write.bytesId());
            orderWrite(write.store(), store -> names.orderWrite(store, value));
        } else {
            feed.next(new DataEvent.InheritedWritten(write.bytesId(), true));
        }
    }

    /** For a run that is stopping. */
    void saveInherited(Runnable then) {
        feed.on(new DataEvent.InheritedWanted());
        afterInheritedWrites = then;
        continueIfInheritedAreWritten();
    }

    DataEvent.Restored withLateFile(DataEvent.Restored value) {
        return names.withLateFile(value);
    }

    void afterNextWrite(Runnable action) {
        if (writes.isEmpty()) {
            action.run();
        } else {
            awaitingWrite.add(action);
        }
    }

    /** A file that somebody could not read is either damaged, or out of that node's reach. */
    void checkFileOf(Location missing) {
        if (missing.saved() && files.has(missing.bytes().id())) {
            String file = names.nameOf(missing.bytes());
            steps.afterJob(null, null, jobs.checkValueFile(References.refOf(missing.bytes())), (intact, step) -> {
                if (intact) {
                    throw StoreFailure.stop(
                            file + " is intact, but a store could not read it. Every node must see the run's folder.");
                }
                parts.resumer().tellDamage("the file of a value is missing or does not match its checksum");
            });
        }
    }

    @Override
    public void onEvent(DataEvent event) {
        feed.on(event);
    }

    @Override
    public void onWritten(long bytesId) {
        if (inheritedWrites.remove(bytesId) != null) {
            files.onInheritedWritten(bytesId);
            feed.on(new DataEvent.InheritedWritten(bytesId, true));
            continueIfInheritedAreWritten();
            return;
        }
        DataEffect.Write write = endWrite(bytesId, true);
        if (write != null) {
            onDurable(write);
        }
    }

    @Override
    public void onWriteFailed(long store, long bytesId, @Nullable String disk) {
        DataEffect.Write write = writes.get(bytesId);
        boolean inherited = inheritedWrites.remove(bytesId, store);
        if (!inherited && (write == null || write.location().stores().get(0) != store)) {
            return;
        }
        if (disk != null) {
            throw StoreFailure.stop(disk);
        }
        if (write == null) {
            feed.on(new DataEvent.InheritedWritten(bytesId, false));
            continueIfInheritedAreWritten();
        } else {
            endWrite(bytesId, false);
            feed.on(new DataEvent.Missing(write.location()));
        }
    }

    @Override
    public void onBudget(StoreAddress store, long bytes) {
        if (ThisNode.isNamed(store.node())) {
            parts.backpressure().setStoreBudget(bytes);
        }
    }

    @Override
    public void onUsage(StoreAddress store, StoreUsage now) {
        usage.onUsage(store, now);
    }

    @Override
    public void onEnded(StoreAddress store) {
        usage.onLost(store);
    }

    @Override
    public void onLost(StoreAddress store, String cause) {
        parts.notices().loss("lost " + store + " (" + cause + ")");
    }

    @Override
    public void onGone(long store) {
        inheritedWrites.values().removeIf(from -> from == store);
        continueIfInheritedAreWritten();
        List.copyOf(writes.values()).stream()
                .map(DataEffect.Write::location)
                .filter(from -> from.stores().get(0) == store)
                .forEach(from -> endWrite(from.bytes().id(), false));
        feed.on(new DataEvent.StoreLost(store));
    }

    private void continueIfInheritedAreWritten() {
        if (afterInheritedWrites != null && inheritedWrites.isEmpty()) {
            feed.later(afterInheritedWrites);
            afterInheritedWrites = null;
        }
    }

    private void orderWrite(long from, Consumer<StoreOrders> write) {
        if (!folderMade) {
            folderMade = true;
            steps.afterJob(null, null, jobs.createValueFolder(), (done, step) -> {});
        }
        order(from, write);
    }

    private DataEffect.@Nullable Write endWrite(long bytesId, boolean written) {
        DataEffect.Write write = writes.remove(bytesId);
        if (unforced.remove(bytesId) && written) {
            names.onWrittenUnforced(bytesId);
        }
        if (write != null && written) {
            files.onWritten(write.value(), bytesId);
        }
        awaitingWrite.forEach(Runnable::run);
        awaitingWrite.clear();
        return write;
    }

    /** A result's file gets its record only once it is to stay. */
    private void onDurable(DataEffect.Write write) {
        ValueBytes bytes = write.location().bytes();
        if (!ValueIds.isResult(write.value())) {
            record(write.value(), References.recordOf(bytes), bytes.checksum(), true);
        }
        feed.next(new DataEvent.Written(write.value(), bytes));
    }
}
