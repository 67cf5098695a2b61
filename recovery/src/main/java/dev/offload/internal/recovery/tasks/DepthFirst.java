package dev.offload.internal.recovery.tasks;

import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.ReadyTasks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Brings forward what a task still waits for, once it holds a large value. So a reduction finishes one subtree before it
 * begins the next, in whatever order the program made its calls. A task is brought forward once at most.
 */
final class DepthFirst {
    private final Map<Long, PendingTask> unsettled;
    private final ReadyTasks ready;
    private long lastTurn;

    DepthFirst(Map<Long, PendingTask> unsettled, ReadyTasks ready) {
        this.unsettled = unsettled;
        this.ready = ready;
    }

    void bringForward(PendingTask holder) {
        if (holder.isBroughtForward()) {
            return;
        }
        Deque<PendingTask> unvisited = new ArrayDeque<>(List.of(holder));
        while (!unvisited.isEmpty()) {
            PendingTask task = unvisited.pop();
            if (!task.isBroughtForward()) {
                ready.bringForward(task, ++lastTurn);
                for (int i = task.missingInputs() == 0 ? -1 : task.inputCount() - 1; i >= 0; i--) {
                    PendingTask input = unsettled.get(task.inputAt(i));
                    if (input != null) {
                        unvisited.push(input);
                    }
                }
            }
        }
    }
}
