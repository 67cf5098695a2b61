package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.state.PendingTask;
import java.util.List;
import java.util.function.Consumer;

/** An attempt that has returned, and whose task completes only once all that it made is in the run's folder. */
final class UnsavedOutcome {
    final PendingTask task;
    final TaskValues values;
    final RankId rank;
    final List<Value> outputs;
    final Runnable complete;
    final Consumer<Failure> fail;

    UnsavedOutcome(
            PendingTask task,
            TaskValues values,
            RankId rank,
            List<Value> outputs,
            Runnable complete,
            Consumer<Failure> fail) {
        this.task = task;
        this.values = values;
        this.rank = rank;
        this.outputs = outputs;
        this.complete = complete;
        this.fail = fail;
    }

    boolean isSaved() {
        return outputs.stream().allMatch(output -> output.saved);
    }
}
