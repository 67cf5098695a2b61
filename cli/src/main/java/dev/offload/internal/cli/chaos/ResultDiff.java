package dev.offload.internal.cli.chaos;

import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.journal.JournalSummary;
import dev.offload.internal.runtime.journal.JournalSummary.TaskRecord;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the tasks of a clean run that came out otherwise in another run, and whose inputs do not explain that. */
final class ResultDiff {
    private ResultDiff() {}

    static List<TaskRecord> culprits(JournalSummary clean, JournalSummary other) {
        Map<Key, Deque<TaskRecord>> byKey = new HashMap<>();
        Map<String, TaskRecord> byCall = new HashMap<>();
        for (TaskRecord task : other.tasks.values()) {
            byKey.computeIfAbsent(task.key, key -> new ArrayDeque<>()).add(task);
            byCall.put(task.toString(), task);
        }
        Set<Long> changed = new HashSet<>();
        List<TaskRecord> culprits = new ArrayList<>();
        for (TaskRecord task : clean.tasks.values()) {
            TaskRecord sameArguments =
                    byKey.getOrDefault(task.key, new ArrayDeque<>()).poll();
            // Arguments can differ harmlessly, as the name of a temporary file does.
            TaskRecord twin = sameArguments != null ? sameArguments : byCall.get(task.toString());
            boolean explained =
                    task.inputs.stream().anyMatch(changed::contains) || (sameArguments == null && !changed.isEmpty());
            if (twin != null && differ(outcomeOf(task), outcomeOf(twin))) {
                changed.add(task.id);
                if (!explained) {
                    culprits.add(task);
                }
            } else if (explained && task.result instanceof Stored.NotKept) {
                changed.add(task.id);
            }
        }
        return culprits;
    }

    private static boolean differ(List<Object> one, List<Object> other) {
        return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
    }

    /** Empty if the task never ended by itself. */
    private static List<Object> outcomeOf(TaskRecord task) {
        if (task.failure != null) {
            return List.of(task.failure.remoteClass());
        }
        if (task.result instanceof Stored.Inline inline) {
            return List.of(Texts.unpack(inline.bytes()), task.fileDigests);
        }
        if (task.result instanceof Stored.InBlob stored) {
            return List.of(stored.blob().length(), stored.blob().crc(), task.fileDigests);
        }
        return task.result == null ? List.of() : List.of(task.fileDigests);
    }
}
