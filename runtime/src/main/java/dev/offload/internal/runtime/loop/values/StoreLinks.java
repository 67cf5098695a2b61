package dev.offload.internal.runtime.loop.values;

import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.data.HostStorage;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives the stores their orders, and turns what they say into events. */
public final class StoreLinks {

    /** Late reports cannot name a dead store for so long. */
    private static final int MOST_TRIES_TO_END = 10;

    /** What the stores say that is not simply an event. */
    public interface Listener {
        void onEvent(DataEvent event);

        void onWritten(long bytesId);

        /** {@code disk} is null if the store lacks the value. */
        void onWriteFailed(long store, long bytesId, @Nullable String disk);

        void onBudget(StoreAddress store, long bytes);

        void onUsage(StoreAddress store, StoreUsage usage);

        /** Also for one of an earlier host, whose loss the user need not hear of. */
        void onEnded(StoreAddress store);

        void onLost(StoreAddress store, String cause);

        /** May repeat. */
        void onGone(long store);
    }

    private static final class LostStore {
        final StoreAddress address;
        boolean ending;
        int triesToEnd;

        LostStore(StoreAddress address) {
            this.address = address;
        }
    }

    private final Map<Long, StoreAddress> live = new HashMap<>();
    private final Map<Long, Long> budgets = new HashMap<>();
    private final Map<Long, LostStore> lost = new HashMap<>();

    /** A report that was on its way when its store was lost brings that back to life for the coordinator. */
    private final Set<Long> namedSinceLost = new LinkedHashSet<>();

    private final Set<Long> unlisted = new HashSet<>();
    private final Map<Long, Set<Long>> listed = new LinkedHashMap<>();
    private final Map<Long, ValueRef> inherited = new HashMap<>();
    private final StoreEvents events = new Events();
    private final Stores stores;
    private final HostStorage storage;
    private final Listener listener;
    private final FaultPoints faults;
    private int fruitlessLosses;

    public StoreLinks(Stores stores, HostStorage storage, FaultPoints faults, Listener listener) {
        this.faults = faults;
        this.stores = stores;
        this.storage = storage;
        this.listener = listener;
    }

    /** Asks the stores of earlier hosts what they still have. */
    public void start() {
        for (StoreAddress store : stores.inherited()) {
            unlisted.add(store.id());
            add(store);
            order(store.id(), StoreOrders::list);
        }
    }

    /** While it is, the program's commands must wait. */
    public boolean isListing() {
        return !unlisted.isEmpty();
    }

    /** Returns how much there was. */
    public int poll() {
        int count = stores.poll(events);
        if (!namedSinceLost.isEmpty()) {
            List<Long> gone = List.copyOf(namedSinceLost);
            namedSinceLost.clear();
            gone.forEach(listener::onGone);
            count++;
        }
        return count;
    }

    /** Comes before any event names the store. */
    public void add(StoreAddress store) {
        if (!lost.containsKey(store.id()) && live.putIfAbsent(store.id(), store) == null) {
            var unused = stores.ordersTo(store);
            faults.onStoreFound(store);
        }
    }

    /** For bytes that a store has listed. */
    public ValueRef inherited(long bytesId) {
        return Objects.requireNonNull(inherited.get(bytesId));
    }

    public void onValueMade() {
        fruitlessLosses = 0;
    }

    /** Does nothing if the store is lost, but have the coordinator told so again. */
    public void order(long store, Consumer<StoreOrders> order) {
        StoreAddress address = addressOf(store);
        if (address != null) {
            order.accept(stores.ordersTo(address));
        }
    }

    public boolean isOnThisNode(long store) {
        StoreAddress address = live.get(store);
        return address != null && ThisNode.isNamed(address.node());
    }

    public LocatedValue resolve(Location location) {
        ValueBytes bytes = location.bytes();
        if (bytes.inline() != null) {
            return LocatedValue.of(bytes);
        }
        List<StoreAddress> holders = location.stores().stream()
                .map(this::addressOf)
                .filter(Objects::nonNull)
                .toList();
        return new LocatedValue(
                bytes, new Sources(holders, location.saved() ? storage.valueFiles.savedCopyOf(bytes) : null));
    }

    private @Nullable StoreAddress addressOf(long store) {
        LostStore gone = lost.get(store);
        if (gone != null) {
            namedSinceLost.add(store);
            if (!gone.ending) {
                // It may only have been stopped or cut off. Its node's ranks would go on putting values into it.
                gone.ending = true;
                stores.endLost(gone.address);
            }
        }
        return live.get(store);
    }

    private void onAnswered(long store) {
        if (unlisted.remove(store) && unlisted.isEmpty()) {
            Set<Long> named = new HashSet<>();
            listed.values().forEach(named::addAll);
            listener.onEvent(new DataEvent.Inherited(List.copyOf(listed.keySet()), named));
            listed.forEach((holder, ids) -> listener.onEvent(new DataEvent.Listed(holder, ids)));
            listed.clear();
            budgets.forEach((holder, bytes) -> listener.onEvent(new DataEvent.StoreBudget(holder, bytes)));
        }
    }

    private final class Events implements StoreEvents {
        @Override
        public void onFetched(StoreAddress store, ValueRef value) {
            if (!isListing()) {
                listener.onEvent(new DataEvent.Fetched(store.id(), value.id()));
            }
        }

        @Override
        public void onFetchFailed(StoreAddress store, ValueRef value, ValueException failure) {
            if (isListing()) {
                return;
            }
            if (failure.kind() == ValueException.Kind.DISK) {
                throw StoreFailure.stop(failure.getMessage());
            }
            listener.onEvent(new DataEvent.FetchFailed(store.id(), value.id()));
        }

        @Override
        public void onWritten(StoreAddress store, ValueRef value) {
            listener.onWritten(value.id());
        }

        @Override
        public void onWriteFailed(StoreAddress store, ValueRef value, ValueException failure) {
            listener.onWriteFailed(
                    store.id(), value.id(), failure.kind() == ValueException.Kind.DISK ? failure.getMessage() : null);
        }

        @Override
        public void onListed(StoreAddress store, List<ValueRef> values) {
            storage.thread.start(storage.jobs.findInJournal(values), named -> {
                if (unlisted.contains(store.id())) {
                    values.stream()
                            .filter(value -> named.contains(value.id()))
                            .forEach(value -> inherited.put(value.id(), value));
                    listed.put(store.id(), named);
                    onAnswered(store.id());
                }
            });
        }

        @Override
        public void onUsage(StoreAddress store, StoreUsage usage) {
            if (live.containsKey(store.id())) {
                listener.onUsage(store, usage);
            }
            if (live.containsKey(store.id())
                    && !Objects.equals(budgets.put(store.id(), usage.budgetBytes()), usage.budgetBytes())) {
                listener.onBudget(store, usage.budgetBytes());
                if (!isListing()) {
                    listener.onEvent(new DataEvent.StoreBudget(store.id(), usage.budgetBytes()));
                }
            }
        }

        @Override
        public void onLost(StoreAddress store, String cause) {
            LostStore gone = lost.get(store.id());
            if (gone != null && gone.ending) {
                gone.ending = false;
                if (++gone.triesToEnd == MOST_TRIES_TO_END) {
                    throw StoreFailure.stop(store + " is in use, but the host cannot reach it (" + cause + ")");
                }
            }
            if (live.remove(store.id()) == null) {
                return;
            }
            lost.put(store.id(), new LostStore(store));
            faults.onStoreLost(store);
            listener.onEnded(store);
            budgets.remove(store.id());
            if (isListing()) {
                listed.remove(store.id());
                onAnswered(store.id());
            } else if (++fruitlessLosses > StoreFailure.MOST_FRUITLESS_LOSSES + live.size()) {
                throw StoreFailure.stop(store + " is lost again and again (" + cause + ")");
            } else {
                listener.onLost(store, cause);
                listener.onGone(store.id());
            }
        }
    }
}
