package dev.offload.internal.values;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Stands in for the host's loop, and keeps what it hears. */
public final class Heard implements StoreEvents {
    public final List<ValueRef> fetched = new ArrayList<>();
    public final List<ValueRef> written = new ArrayList<>();
    public final List<ValueException> failures = new ArrayList<>();
    public final Set<StoreAddress> lost = new HashSet<>();
    public final List<String> lostCauses = new ArrayList<>();

    private final Map<StoreAddress, StoreUsage> usages = new HashMap<>();
    private final Map<StoreAddress, List<ValueRef>> lists = new HashMap<>();
    private final Stores stores;

    public Heard(Stores stores) {
        this.stores = stores;
    }

    public void until(BooleanSupplier condition) {
        Samples.until(() -> {
            stores.poll(this);
            return condition.getAsBoolean();
        });
    }

    /** Once the store has taken all earlier orders. */
    public List<ValueRef> list(StoreAddress store) {
        stores.ordersTo(store).list();
        until(() -> lists.containsKey(store));
        return lists.remove(store);
    }

    public StoreUsage usage(StoreAddress store) {
        list(store);
        return usages.get(store);
    }

    @Override
    public void onFetched(StoreAddress store, ValueRef value) {
        fetched.add(value);
    }

    @Override
    public void onFetchFailed(StoreAddress store, ValueRef value, ValueException failure) {
        failures.add(failure);
    }

    @Override
    public void onWritten(StoreAddress store, ValueRef value) {
        written.add(value);
    }

    @Override
    public void onWriteFailed(StoreAddress store, ValueRef value, ValueException failure) {
        failures.add(failure);
    }

    @Override
    public void onListed(StoreAddress store, List<ValueRef> values) {
        lists.put(store, values);
    }

    @Override
    public void onUsage(StoreAddress store, StoreUsage usage) {
        usages.put(store, usage);
    }

    @Override
    public void onLost(StoreAddress store, String cause) {
        lost.add(store);
        lostCauses.add(cause);
    }
}
