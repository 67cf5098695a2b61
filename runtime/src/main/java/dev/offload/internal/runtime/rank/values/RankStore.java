package dev.offload.internal.runtime.rank.values;

import dev.offload.internal.runtime.rank.control.Reporter;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueStore;
import org.jspecify.annotations.Nullable;

/** A rank's way to its node's store. It tells the host which store that is, and what goes wrong. Any thread may use it. */
public final class RankStore {
    private final NodeStore node;
    private final Reporter reporter;
    private volatile @Nullable StoreAddress told;

    public RankStore(NodeStore node, Reporter reporter) {
        this.node = node;
        this.reporter = reporter;
    }

    public ValueStore get() {
        ValueStore store = node.get();
        if (!store.address().equals(told)) {
            reporter.usesStore(store.address());
            told = store.address();
        }
        return store;
    }

    /** For a host that asks which store it is. */
    public void open() {
        told = null;
        try {
            var unused = get();
        } catch (ValueException e) {
            report(StoreFailure.lasting(e, null));
        }
    }

    /** Comes before the report of what has failed because of it. */
    public void report(StoreFailure failure) {
        LocatedValue missing = failure.missing();
        if (failure.stopsRun()) {
            reporter.storeFailed(failure.getMessage());
        } else if (missing != null) {
            reporter.valueMissing(missing);
        }
    }
}
