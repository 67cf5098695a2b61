package dev.offload;

/**
 * Data that stays on ranks between tasks. A parameter marked {@link In}, {@link Out} or {@link InOut} takes one in the
 * stub. Readers run side by side and writers in the order of their calls, so the result is that of a sequential
 * program. Safe for many threads. Only Offload implements this interface.
 *
 * <p>It is also an {@link Input}. For a parameter without a mark, or in {@link Input#all} or {@link Input#part}, the task
 * gets its own copy of the value, as the writers that were called before have left it.
 *
 * <pre>{@code
 * @Offload
 * static void step(@InOut double[] field, @In double[] model) { ... }
 *
 * try (Resident<double[]> field = runtime.resident(start)) {
 *     for (int i = 0; i < 1000; i++) {
 *         tasks.step(field, model);
 *     }
 *     double[] end = field.read();
 * }
 * }</pre>
 *
 * <p>When a writer fails, so do the tasks that were called after it and use the resident. Once the program has been
 * told, by an exception from {@code join} or {@link #read}, the resident has the value from before that writer again.
 * Cancelling a writer has the same effect.
 *
 * @param <T> the type of the value
 */
public interface Resident<T> extends Input<T>, AutoCloseable {
    /**
     * Waits for the writers that were called before, and returns a copy of the value. It is journalled like a result.
     *
     * @throws TaskFailedException if one of those writers failed
     * @throws OffloadException if the value was lost and cannot be rebuilt, or the run stopped
     */
    T read();

    /** Frees the data, once the tasks that have been called are done with it. Returns at once. */
    @Override
    void close();
}
