package dev.offload.internal.run.model;

/**
 * A copy of one row of the {@link TaskTable}.
 *
 * @param arguments as messages show them
 * @param parent 0 for a task that {@code main} called
 * @param failure a sentence, or empty
 */
public record TaskRow(
        long id,
        String method,
        String arguments,
        String label,
        long parent,
        TaskState state,
        long calledNanos,
        long resultBytes,
        String failure) {}
