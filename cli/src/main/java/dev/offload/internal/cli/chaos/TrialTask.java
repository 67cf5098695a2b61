package dev.offload.internal.cli.chaos;

import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.TaskState;
import java.util.List;
import java.util.Optional;

/**
 * One task of a trial.
 *
 * @param call 1 for the first call of its method
 */
record TrialTask(HostModel trial, long id, String method, int call) {
    /** What a task came to: the class of its exception, or else the length and checksum of its result. */
    record Outcome(Optional<String> exception, long bytes, long checksum) {}

    static List<TrialTask> allOf(HostModel trial) {
        return trial.tasks
                .calledIds()
                .mapToObj(id -> new TrialTask(trial, id, trial.tasks.methodOf(id), trial.tasks.callNumberOf(id)))
                .toList();
    }

    boolean hasResult() {
        return trial.results.has(id);
    }

    /** Empty if the task never ended by itself. */
    Optional<Outcome> outcome() {
        if (trial.tasks.stateOf(id) == TaskState.FAILED) {
            return Optional.of(
                    new Outcome(Optional.of(trial.tasks.failureOf(id).first().remoteClass()), 0, 0));
        }
        return hasResult()
                ? Optional.of(
                        new Outcome(Optional.empty(), trial.tasks.get(id).resultBytes(), trial.results.checksumOf(id)))
                : Optional.empty();
    }

    long keyHash() {
        return trial.tasks.keyHashOf(id);
    }

    @Override
    public String toString() {
        return trial.tasks.callOf(id);
    }
}
