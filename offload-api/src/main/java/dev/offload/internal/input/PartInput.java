package dev.offload.internal.input;

import dev.offload.Input;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Input#part} returns for a task, a resident, or a part of one. */
public record PartInput<T extends @Nullable Object>(Input<?> whole, int index) implements Input<T> {
    /** Picks the element at once where the list is at hand, so that the call carries and awaits nothing else. */
    @SuppressWarnings({"unchecked", "NullAway"
    }) // Input.part fixes the type of the elements, and whether they can be null.
    public static <T extends @Nullable Object> Input<T> of(Input<?> whole, int index) {
        if (index < 0) {
            throw new IllegalArgumentException("Input.part counts from 0, so there is no element " + index);
        }
        if (whole instanceof ListInput<?> list) {
            checkIndex(index, list.items().size());
            return (Input<T>) list.items().get(index);
        }
        if (whole instanceof ConstantInput<?> constant) {
            return (Input<T>) new ConstantInput<@Nullable Object>(elementOf(constant.value(), index));
        }
        if (whole instanceof DistributedInput) {
            throw new IllegalArgumentException("Input.part cannot take a distributed input");
        }
        return new PartInput<>(whole, index);
    }

    /** Throws {@link IllegalArgumentException} if there is no such element. */
    public static @Nullable Object elementOf(@Nullable Object whole, int index) {
        Object elements = whole instanceof Object[] array ? Arrays.asList(array) : whole;
        if (!(elements instanceof List<?> list)) {
            throw new IllegalArgumentException("Input.part asks for element " + index + " of "
                    + (whole == null ? "null" : "a " + whole.getClass().getTypeName())
                    + ", but needs a list or an array of objects");
        }
        checkIndex(index, list.size());
        return list.get(index);
    }

    public static void checkIndex(int index, int size) {
        if (index >= size) {
            throw new IllegalArgumentException("Input.part asks for element " + index + " of a list of size " + size);
        }
    }
}
