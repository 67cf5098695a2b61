package dev.offload.internal.recovery.coordinator;

import dev.offload.internal.recovery.gang.GangQueue;
import dev.offload.internal.recovery.placement.LocalityPlacement;
import dev.offload.internal.recovery.placement.Placement;
import dev.offload.internal.recovery.placement.WriterPipelining;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.ReadyTasks;

/** Decides which kind of task gets a free rank: the one whose first task is deepest, then frees memory, and then is oldest. */
final class DispatchOrder {
    private final ReadyTasks ready;
    private final Placement placement;
    private final LocalityPlacement locality;
    private final GangQueue gangQueue;
    private final WriterPipelining pipelining;

    DispatchOrder(
            ReadyTasks ready,
            Placement placement,
            LocalityPlacement locality,
            GangQueue gangQueue,
            WriterPipelining pipelining) {
        this.ready = ready;
        this.placement = placement;
        this.locality = locality;
        this.gangQueue = gangQueue;
        this.pipelining = pipelining;
    }

    boolean workWaits() {
        return ready.hasPlainTask() || tasksWithNeedsWait();
    }

    void dispatchAll() {
        if (ready.isSuspended()) {
            return;
        }
        if (tasksWithNeedsWait()) {
            dispatchTasksWithNeeds();
        }
        do {
            while (ready.hasTaskWithNeeds()) {
                dispatchTasksWithNeeds();
            }
            placement.dispatchHeld(!tasksWithNeedsWait());
        } while (ready.hasTaskWithNeeds());
        // Tasks with needs wait for ranks that are free, so later tasks must not keep them all busy.
        placement.dispatchPlain(Long.MAX_VALUE, !tasksWithNeedsWait());
        for (PendingTask task = ready.takeTaskToPipeline(); task != null; task = ready.takeTaskToPipeline()) {
            if (!workWaits()) {
                pipelining.offer(task);
            }
        }
    }

    private boolean tasksWithNeedsWait() {
        return !locality.isEmpty() || !gangQueue.isEmpty();
    }

    private void dispatchTasksWithNeeds() {
        while (ready.hasTaskWithNeeds()) {
            PendingTask task = ready.takeTaskWithNeeds();
            if (task.isGang()) {
                gangQueue.add(task);
            } else {
                locality.add(task);
            }
        }
        long firstPriority = Math.min(locality.firstPriority(), gangQueue.firstPriority());
        if (locality.firstIsConsumer()) {
            placement.dispatchReturned(firstPriority, true);
        } else {
            placement.dispatchPlain(firstPriority, true);
        }
        if (gangQueue.firstPriority() < locality.firstPriority()) {
            gangQueue.assemble();
        }
        locality.dispatch(!gangQueue.isEmpty());
        gangQueue.assemble();
    }
}
