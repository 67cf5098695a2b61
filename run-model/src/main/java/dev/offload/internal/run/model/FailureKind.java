package dev.offload.internal.run.model;

import dev.offload.internal.api.TaskFailure;
import java.util.List;
import java.util.stream.Collectors;

/** Stands for all tasks of a method that failed in the same way and place, whatever their messages. */
public record FailureKind(long firstTask, TaskFailure first) {

    static List<String> keyOf(String method, TaskFailure failure) {
        String where = failure.remoteClass().isEmpty()
                ? failure.what().replaceAll("\\d+", "")
                : failure.remoteStack()
                        .lines()
                        .filter(line -> line.startsWith("\tat "))
                        .collect(Collectors.joining());
        return List.of(method, failure.remoteClass(), where);
    }
}
