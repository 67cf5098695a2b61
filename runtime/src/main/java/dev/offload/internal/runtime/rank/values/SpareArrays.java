package dev.offload.internal.runtime.rank.values;

import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.values.ValueRef;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The large arrays that earlier tasks are proven to have only read. The next such task gets one as its own copy: as it
 * is for the same value, and filled anew for another of that size. They are held weakly, and so cost no memory. For the
 * rank's task thread.
 */
public final class SpareArrays {
    /** Less is not worth reading the task's class file. */
    public static final long FEWEST_BYTES = 1 << 20;

    private static final int MOST_SPARES = 8;

    /** An array that one attempt has to itself. */
    public record Loan(ValueRef value, Object array) {}

    private record Spare(ValueRef value, WeakReference<Object> array) {}

    /** Least recently used first. */
    private final List<Spare> spares = new ArrayList<>();

    /** Null if the value is not an array that can be read in one piece. */
    public @Nullable Loan lend(LocatedValue value, StoreCodec codec) {
        for (int i = 0; i < spares.size(); i++) {
            Object array = spares.get(i).array.get();
            if (array != null && spares.get(i).value.equals(value.ref())) {
                spares.remove(i);
                return new Loan(value.ref(), array);
            }
        }
        return codec.<@Nullable Loan>read(value, source -> {
            ArrayRange range = ArrayRange.of(source);
            if (range == null) {
                return null;
            }
            Object array = takeOrMake(range.type());
            try (ValueSource.Range elements =
                    source.read(range.offset(), range.type().bytes())) {
                elements.readElements(array, 0, range.type().length());
            }
            return new Loan(value.ref(), array);
        });
    }

    /** Once the task's code has ended. */
    public void takeBack(Loan loan) {
        if (spares.size() == MOST_SPARES) {
            spares.remove(0);
        }
        spares.add(new Spare(loan.value, new WeakReference<>(loan.array)));
    }

    private Object takeOrMake(ArrayType type) {
        for (int i = 0; i < spares.size(); i++) {
            Object array = spares.get(i).array.get();
            if (array != null && type.equals(ArrayType.of(array))) {
                spares.remove(i);
                return array;
            }
        }
        return type.zeros();
    }
}
