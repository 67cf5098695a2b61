package dev.offload.internal.recovery.state;

import dev.offload.internal.recovery.Needs;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The tasks that wait for nothing but a rank. A task that settles meanwhile stays until its turn comes. */
public final class ReadyTasks {
    /** The queues of tasks that have no {@link Needs}. */
    public enum PlainQueue {
        /** Tasks that came back from a rank. They go first. */
        RETURNED,
        NEW
    }

    private final Deque<PendingTask> returned = new ArrayDeque<>();
    private final Deque<PendingTask> fresh = new ArrayDeque<>();
    /** Tasks with needs that have come, or come back, since they were last sorted into queues of their own. */
    private final Deque<PendingTask> withNeeds = new ArrayDeque<>();
    /** Tasks that wait for a writer which may be running, and could be queued behind it. */
    private final Deque<PendingTask> toPipeline = new ArrayDeque<>();

    private boolean suspended;

    /** A pipelined writer is on its rank already, and the next one may now be queued behind it. */
    public void add(PendingTask task) {
        if (task.attempt() == null) {
            (task.needs.isNone() ? fresh : withNeeds).add(task);
        } else {
            task.dependants().forEach(this::considerPipelining);
        }
    }

    public void requeue(PendingTask task) {
        if (task.prepareToStartAgain()) {
            (task.needs.isNone() ? returned : withNeeds).addLast(task);
        }
    }

    /** The rank that went idle last gets it, unless it has needs that say otherwise. */
    public void requeueFirst(PendingTask task) {
        if (task.prepareToStartAgain()) {
            (task.needs.isNone() ? returned : withNeeds).addFirst(task);
        }
    }

    /** The task has waited for data, and is to be looked at again. */
    public void unpark(PendingTask task) {
        task.endReservation();
        withNeeds.add(task);
    }

    public void considerPipelining(PendingTask task) {
        if (task.usesResidents()) {
            toPipeline.add(task);
        }
    }

    public boolean hasPlainTask() {
        return !fresh.isEmpty() || !returned.isEmpty();
    }

    public @Nullable PendingTask peek(PlainQueue queue) {
        return tasksOf(queue).peek();
    }

    public void removeFirst(PlainQueue queue) {
        tasksOf(queue).remove();
    }

    public boolean hasTaskWithNeeds() {
        return !withNeeds.isEmpty();
    }

    public PendingTask takeTaskWithNeeds() {
        return withNeeds.remove();
    }

    public @Nullable PendingTask takeTaskToPipeline() {
        return toPipeline.poll();
    }

    /** No task starts from now on. */
    public void suspend() {
        suspended = true;
    }

    public boolean isSuspended() {
        return suspended;
    }

    private Deque<PendingTask> tasksOf(PlainQueue queue) {
        return queue == PlainQueue.RETURNED ? returned : fresh;
    }
}
