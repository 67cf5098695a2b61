package dev.offload.internal.cli.chaos;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the tasks of a clean run that came out otherwise in another run, and whose inputs do not explain that. */
final class ResultDiff {
    private ResultDiff() {}

    static List<TrialTask> culprits(List<TrialTask> clean, List<TrialTask> other) {
        Map<Long, Deque<TrialTask>> byKey = new HashMap<>();
        Map<String, TrialTask> byCall = new HashMap<>();
        for (TrialTask task : other) {
            byKey.computeIfAbsent(task.keyHash(), key -> new ArrayDeque<>()).add(task);
            byCall.put(task.toString(), task);
        }
        Set<Long> changed = new HashSet<>();
        List<TrialTask> culprits = new ArrayList<>();
        for (TrialTask task : clean) {
            TrialTask sameArguments =
                    byKey.getOrDefault(task.keyHash(), new ArrayDeque<>()).poll();
            // Arguments can differ harmlessly, as the name of a temporary file does.
            TrialTask twin = sameArguments != null ? sameArguments : byCall.get(task.toString());
            boolean explained = task.trial().tasks.inputsOf(task.id()).anyMatch(changed::contains)
                    || (sameArguments == null && !changed.isEmpty());
            if (twin != null && differ(task.outcome(), twin.outcome())) {
                changed.add(task.id());
                if (!explained) {
                    culprits.add(task);
                }
            } else if (explained && task.trial().results.isUnkept(task.id())) {
                changed.add(task.id());
            }
        }
        return culprits;
    }

    private static boolean differ(Optional<TrialTask.Outcome> one, Optional<TrialTask.Outcome> other) {
        return one.isPresent() && other.isPresent() && !one.equals(other);
    }
}
