package dev.offload.internal.recovery.state;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tasks that wait for nothing but a rank. A task that settles meanwhile stays until its turn comes. */
public final class ReadyTasks {
    /** The queues of tasks that are {@linkplain PendingTask#isPlain plain}. */
    public enum PlainQueue {
        /** Tasks that came back from a rank. They go first. */
        RETURNED,
        /** A task that holds a large value waits for them. */
        BROUGHT_FORWARD,
        NEW
    }

    private final Deque<PendingTask> returned = new ArrayDeque<>();
    private final Deque<PendingTask> broughtForward = new ArrayDeque<>();
    private final Deque<PendingTask> fresh = new ArrayDeque<>();
    /** Tasks with needs that have come, or come back, since they were last sorted into queues of their own. */
    private final Deque<PendingTask> withNeeds = new ArrayDeque<>();
    /** Tasks that wait for a writer which may be running, and could be queued behind it. */
    private final Deque<PendingTask> toPipeline = new ArrayDeque<>();

    private boolean suspended;

    /** A pipelined writer is on its rank already, and the next one may now be queued behind it. */
    public void add(PendingTask task) {
        if (task.attempt() != null) {
            task.dependants().forEach(this::considerPipelining);
        } else if (!task.isPlain()) {
            withNeeds.add(task);
        } else {
            task.queuedAsNew = !task.isBroughtForward();
            (task.queuedAsNew ? fresh : broughtForward).add(task);
        }
    }

    /** For any unsettled task, ready or not. */
    public void bringForward(PendingTask task, long turn) {
        task.bringForward(turn);
        if (task.queuedAsNew) {
            task.queuedAsNew = false;
            broughtForward.add(task);
        } else if (task.awaitsPlacement()) {
            withNeeds.add(task);
        }
    }

    public void requeue(PendingTask task) {
        if (task.prepareToStartAgain()) {
            (task.isPlain() ? returned : withNeeds).addLast(task);
        }
    }

    /** The rank that went idle last gets it, unless it has needs that say otherwise. */
    public void requeueFirst(PendingTask task) {
        if (task.prepareToStartAgain()) {
            (task.isPlain() ? returned : withNeeds).addFirst(task);
        }
    }

    /** The task has waited for data, and is to be looked at again. */
    public void unpark(PendingTask task) {
        task.endReservation();
        withNeeds.add(task);
    }

    public void considerPipelining(PendingTask task) {
        if (task.hasValues() && task.writes()) {
            toPipeline.add(task);
        }
    }

    public boolean hasPlainTask() {
        return !fresh.isEmpty() || !broughtForward.isEmpty() || !returned.isEmpty();
    }

    public @Nullable PendingTask peek(PlainQueue queue) {
        while (queue == PlainQueue.NEW && !fresh.isEmpty() && !fresh.getFirst().queuedAsNew) {
            fresh.removeFirst();
        }
        return tasksOf(queue).peek();
    }

    public void removeFirst(PlainQueue queue) {
        tasksOf(queue).remove().queuedAsNew = false;
    }

    /** Offers the first plain tasks of each queue, and removes those that are taken. */
    public void offerPlain(int most, Predicate<PendingTask> takes) {
        for (PlainQueue queue : PlainQueue.values()) {
            Iterator<PendingTask> tasks = tasksOf(queue).iterator();
            for (int i = 0; i < most && tasks.hasNext(); i++) {
                PendingTask task = tasks.next();
                if ((queue != PlainQueue.NEW || task.queuedAsNew) && takes.test(task)) {
                    task.queuedAsNew = false;
                    tasks.remove();
                }
            }
        }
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
        return switch (queue) {
            case RETURNED -> returned;
            case BROUGHT_FORWARD -> broughtForward;
            case NEW -> fresh;
        };
    }
}
