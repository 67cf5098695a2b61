package dev.offload.internal.recovery.state;

import dev.offload.internal.recovery.resources.Amounts;
import dev.offload.internal.recovery.resources.Shape;
import org.jspecify.annotations.Nullable;

/** What one process of a task holds on its node. */
public final class Seat {
    public final Allocation allocation;
    public final Node node;
    public final Shape shape;

    /** The rank of the pool that gets no other work meanwhile. Null once that is gone, or was given up for a wait. */
    private @Nullable Rank worker;

    Seat(Allocation allocation, Rank worker, Shape shape) {
        this.allocation = allocation;
        this.shape = shape;
        node = worker.node;
        node.resources.add(this);
        setWorker(worker);
    }

    public @Nullable Rank worker() {
        return worker;
    }

    public void setWorker(@Nullable Rank next) {
        if (worker != null) {
            worker.setSeat(null);
        }
        worker = next;
        if (next != null) {
            next.setSeat(this);
        }
    }

    public Amounts held() {
        Amounts need = node.resources.needOf(allocation.task.needs.demand());
        return new Amounts(
                worker == null ? 0 : 1, allocation.isWaiting() ? 0 : need.cores(), need.memoryBytes(), need.counts());
    }
}
