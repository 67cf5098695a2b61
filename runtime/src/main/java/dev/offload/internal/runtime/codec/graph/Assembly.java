package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Slot;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An object that is being read, and takes its parts one by one. */
abstract class Assembly {
    /** Stands for a part that was left out, or that will be set later. */
    static final Object ABSENT = new Object();

    interface Builder {
        @Nullable
        Object build(@Nullable Object[] parts) throws Throwable;
    }

    final Class<?> type;
    final int size;

    // The reader's own.
    int taken;
    int handle;

    @Nullable
    List<Consumer<@Nullable Object>> waiting;

    Assembly(Class<?> type, int size) {
        this.type = type;
        this.size = size;
    }

    /** For an object that is made from its parts. */
    static Assembly from(Class<?> type, int size, Builder builder) {
        @Nullable Object[] parts = new Object[size];
        return new Assembly(type, size) {
            @Override
            void set(int index, @Nullable Object part) {
                parts[index] = part;
            }

            @Override
            @Nullable
            Object finish() throws Throwable {
                return builder.build(parts);
            }
        };
    }

    /** For an object whose parts go into its fields, one each. */
    static Assembly into(Object copy, Slot... slots) {
        return new Assembly(copy.getClass(), slots.length) {
            @Override
            void set(int index, @Nullable Object part) {
                if (part != ABSENT) {
                    slots[index].set(copy, part);
                }
            }

            @Override
            Object finish() {
                return copy;
            }

            @Override
            Object unfinished() {
                return copy;
            }
        };
    }

    abstract void set(int index, @Nullable Object part);

    abstract @Nullable Object finish() throws Throwable;

    /** The object, for a part that refers back to it. Null if it does not exist yet. */
    @Nullable
    Object unfinished() {
        return null;
    }

    @Nullable
    Slot slot(int index) {
        return null;
    }
}
