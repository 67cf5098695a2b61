package dev.offload.internal.recovery.state;

import dev.offload.internal.recovery.resources.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What a task holds for one attempt: a seat for each of its processes, and its share of the run's counts. */
public final class Allocation {
    public final PendingTask task;
    public final long beganAtNanos;
    private final List<Seat> seats = new ArrayList<>();
    private final RunCounts runCounts;
    private boolean waiting;
    private boolean released;

    public Allocation(PendingTask task, RunCounts runCounts, long nowNanos) {
        this.task = task;
        this.runCounts = runCounts;
        beganAtNanos = nowNanos;
        runCounts.add(task.needs.demand(), 1);
    }

    public List<Seat> seats() {
        return Collections.unmodifiableList(seats);
    }

    public List<Shape> shapes() {
        return seats.stream().map(seat -> seat.shape).toList();
    }

    public void addSeat(Rank worker, Shape shape) {
        seats.add(new Seat(this, worker, shape));
    }

    public boolean isWaiting() {
        return waiting;
    }

    /** An attempt that waits for tasks that it called gives up its cores and its worker, or those tasks might never run. */
    void setWaiting(boolean waiting) {
        this.waiting = waiting;
        for (Seat seat : seats) {
            seat.node.resources.refresh();
            seat.setWorker(null);
        }
    }

    public void release() {
        if (!released) {
            released = true;
            runCounts.add(task.needs.demand(), -1);
            for (Seat seat : seats) {
                seat.node.resources.remove(seat);
                seat.setWorker(null);
            }
        }
    }
}
