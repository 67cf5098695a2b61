package dev.offload;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.input.ConstantInput;
import dev.offload.internal.input.DistributedInput;
import dev.offload.internal.input.ListInput;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a task that may not exist yet. Only Offload implements this interface.
 *
 * <pre>{@code
 * Task<double[]> stack = tasks.stack(Input.all(images), Input.of(weights));
 * }</pre>
 *
 * @param <T> the type of the value that the task receives
 */
public interface Input<T extends @Nullable Object> {
    /** Lifts a plain value. Like any argument, it is copied when the task is called. */
    static <T extends @Nullable Object> Input<T> of(T value) {
        return new ConstantInput<>(value);
    }

    /** For a {@link Gang}: each member gets its part of a primitive array, where it would get all of any other argument. */
    static <A> Input<A> distributed(A array, Distribution distribution) {
        return new DistributedInput<>(requireNonNull(array, "array"), requireNonNull(distribution, "distribution"));
    }

    /** Gathers inputs into a list, in the same order. A task that takes it waits for them all. */
    static <T extends @Nullable Object> Input<List<T>> all(Collection<? extends Input<? extends T>> inputs) {
        return new ListInput<>(List.copyOf(inputs));
    }
}
