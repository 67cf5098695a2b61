package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task that has not completed. */
final class TaskNode {
    final long id;
    final TaskPolicy policy;
    final List<TaskNode> dependants = new ArrayList<>();
    final List<Integer> ranksTried = new ArrayList<>();
    int missingInputs;
    int attempts;
    int retries;
    int deathsSinceSave;
    boolean settled;

    /** It may have killed a rank, so nothing is queued behind it until that is clear. */
    boolean suspect;

    /** Where its last attempt went wrong. */
    @Nullable
    Node troubleOn;

    @Nullable
    Attempt attempt;

    TaskNode(long id, TaskPolicy policy, TaskHistory history) {
        this.id = id;
        this.policy = policy;
        attempts = history.attempts();
        retries = history.retries();
        deathsSinceSave = history.deaths();
    }
}
