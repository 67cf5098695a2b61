package dev.offload;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.input.ConstantInput;
import dev.offload.internal.input.DistributedInput;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.input.PartInput;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a task that may not exist yet: a {@link Task}, a {@link Resident}, or what the methods here make. Every
 * parameter takes one, except those marked {@link Out} or {@link InOut}. Only Offload implements this interface.
 *
 * <pre>{@code
 * Task<double[]> stack = tasks.stack(Input.all(images), Input.of(weights));
 * }</pre>
 *
 * <p>A parameter without a mark gets the task's own copy of the value. One marked {@link In} may get an object that other
 * tasks read too, and so saves that copy.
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

    /**
     * Gathers inputs into a list, in the same order. A task that takes it waits for them all. Of a resident in it, the task
     * gets a copy.
     */
    static <T extends @Nullable Object> Input<List<T>> all(Collection<? extends Input<? extends T>> inputs) {
        return new ListInput<>(List.copyOf(inputs));
    }

    /**
     * One element of a list. Of a task's large result only that element is read, unless it shares an object with an element
     * before it.
     *
     * <pre>{@code
     * List<Task<List<long[]>>> partitions = files.stream().map(tasks::partition).toList();
     * Task<long[]> third = tasks.merge(Input.all(partitions.stream().map(buckets -> Input.part(buckets, 2)).toList()));
     * }</pre>
     *
     * <p>If the list turns out to be null or too short, the task that takes the element fails.
     *
     * @param index counts from 0
     * @throws IllegalArgumentException if the index is negative, or the list is at hand and has no such element
     */
    static <T extends @Nullable Object> Input<T> part(Input<? extends List<? extends T>> list, int index) {
        return PartInput.of(requireNonNull(list, "list"), index);
    }

    /**
     * One element of an array of objects, such as a row of a {@code double[][]}. In all else it is like the part of a list.
     *
     * @param <A> only tells this method from the one for lists
     */
    @SuppressWarnings("ExtendsObject") // That bound gives it another erasure.
    static <T extends @Nullable Object, A extends Object & Input<? extends T[]>> Input<T> part(A array, int index) {
        return PartInput.of(requireNonNull(array, "array"), index);
    }
}
