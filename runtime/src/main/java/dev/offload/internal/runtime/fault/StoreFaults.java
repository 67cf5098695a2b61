package dev.offload.internal.runtime.fault;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.Stores;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The plan's faults of stores. A store does not wait at a point, but dies there by itself. So it is armed with one fault
 * at a time, and its loss counts as that one's firing.
 */
final class StoreFaults {
    private final Map<StoreAddress, Optional<PlannedFault>> armed = new LinkedHashMap<>();
    private final List<PlannedFault> plan;
    private final Stores stores;

    StoreFaults(List<PlannedFault> plan, Stores stores) {
        this.plan = plan;
        this.stores = stores;
    }

    void onFound(StoreAddress store, long nowNanos) {
        if (!plan.isEmpty()) {
            arm(store, nowNanos);
        }
    }

    void onLost(StoreAddress store, long nowNanos) {
        Optional<PlannedFault> fired = armed.getOrDefault(store, Optional.empty());
        armed.remove(store);
        if (fired.isPresent()) {
            fired.get().recordFiring(nowNanos);
            List.copyOf(armed.keySet()).forEach(other -> arm(other, nowNanos));
        }
    }

    private void arm(StoreAddress store, long nowNanos) {
        Optional<PlannedFault> next = plan.stream()
                .filter(fault -> fault.isArmed(nowNanos))
                .filter(fault -> fault.spec.node() == null || NodeNames.match(store.node(), fault.spec.node()))
                .findFirst();
        if (!next.equals(armed.put(store, next))) {
            // Also one that this host has not armed, because an earlier host may have.
            StoreOrders orders = stores.ordersTo(store);
            orders.disarm();
            next.ifPresent(fault -> orders.dieAt(stepOf(fault)));
        }
    }

    private static StoreStep stepOf(PlannedFault fault) {
        return switch (requireNonNull(fault.point())) {
            case STORE_FETCH -> StoreStep.FETCH;
            case STORE_SERVE -> StoreStep.SERVE;
            case STORE_SPILL -> StoreStep.SPILL;
            case STORE_WRITE -> StoreStep.WRITE_BEHIND;
            default -> throw new IllegalStateException("not a fault of a store: " + fault.spec);
        };
    }
}
