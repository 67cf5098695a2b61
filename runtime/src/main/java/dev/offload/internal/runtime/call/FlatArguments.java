package dev.offload.internal.runtime.call;

import static java.util.Objects.requireNonNull;

import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.internal.input.ConstantInput;
import dev.offload.internal.input.DistributedInput;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.input.PartInput;
import dev.offload.internal.input.Slice;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.stored.PlainArguments;
import dev.offload.spi.ResidentArgument;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call's arguments, taken apart into plain values, the tasks that it depends on, and distributed arrays.
 *
 * @param <C> what stands for a task
 */
public final class FlatArguments<C> {
    /** Numbers a call's residents from 0, and gives the same number for the same resident. */
    public interface Residents {
        /** For a call that can have none. */
        Residents NONE = new Residents() {
            @Override
            public int numberOf(ResidentArgument argument) {
                return numberOfCopied(argument.resident());
            }

            @Override
            public int numberOfCopied(Resident<?> resident) {
                throw new IllegalArgumentException("only main can call a task with a resident");
            }
        };

        int numberOf(ResidentArgument argument);

        int numberOfCopied(Resident<?> resident);
    }

    public final List<C> inputs = new ArrayList<>();
    public final List<DistributedArray> distributed = new ArrayList<>();

    private final IntStream.Builder shape = IntStream.builder();
    private final List<@Nullable Object> plain = new ArrayList<>();
    private final List<PlainArguments.Large> largeDistributed = new ArrayList<>(0);
    private final Codec codec;
    private final Function<Task<?>, C> tasks;
    private final Residents residents;
    private boolean allPlain = true;

    public FlatArguments(@Nullable Object[] arguments, Codec codec, Function<Task<?>, C> tasks, Residents residents) {
        this.codec = codec;
        this.tasks = tasks;
        this.residents = residents;
        // The marked ones first, since the number of a written one must be small, and lists may hold any number of
        // others.
        for (Object argument : arguments) {
            if (argument instanceof ResidentArgument marked) {
                residents.numberOf(marked);
            }
        }
        for (Object argument : arguments) {
            add(argument instanceof DistributedInput<?> array ? sliceOf(array) : argument);
        }
    }

    /** See {@link ArgumentShape}. Empty if all are plain, so that a lifted value makes the same key as a plain one. */
    public Payload shape() {
        int[] kinds = allPlain ? new int[0] : shape.build().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(kinds.length * Integer.BYTES);
        bytes.asIntBuffer().put(kinds);
        return Payload.of(bytes.array());
    }

    /** The large distributed arrays come last among its large values. */
    public PlainArguments plain() {
        PlainArguments values = PlainArguments.of(plain.toArray(), codec);
        return largeDistributed.isEmpty()
                ? values
                : new PlainArguments(
                        values.inline(),
                        values.identity(),
                        Stream.concat(values.large().stream(), largeDistributed.stream())
                                .toList());
    }

    public @Nullable Payload plainInFormatOne() {
        return codec.encodeAllAsFormatOne(plain.toArray());
    }

    private Slice sliceOf(DistributedInput<?> input) {
        ArrayType array = ArrayType.of(requireNonNull(input.array()));
        if (array == null) {
            throw new IllegalArgumentException("only a primitive array can be distributed, not a "
                    + input.array().getClass().getName());
        }
        DistributedArray kept = DistributedArray.of(input.array(), array, codec);
        if (kept.isLarge()) {
            largeDistributed.add(new PlainArguments.Large(
                    DistributedArray.positionOf(distributed.size()),
                    1,
                    kept.digest(),
                    sink -> codec.encodeIndexed(input.array(), sink, 0)));
        }
        distributed.add(kept);
        return new Slice(distributed.size() - 1, array.length(), input.distribution());
    }

    private void add(@Nullable Object argument) {
        if (argument instanceof Task<?> task) {
            addShape(ArgumentShape.RESULT);
            inputs.add(tasks.apply(task));
        } else if (argument instanceof ResidentArgument resident) {
            addShape(ArgumentShape.RESIDENT - residents.numberOf(resident));
        } else if (argument instanceof Resident<?> resident) {
            addShape(ArgumentShape.COPY);
            shape.add(residents.numberOfCopied(resident));
        } else if (argument instanceof PartInput<?> part) {
            addShape(ArgumentShape.PART);
            shape.add(part.index());
            add(part.whole());
        } else if (argument instanceof ListInput<?> list) {
            addShape(list.items().size());
            list.items().forEach(this::add);
        } else {
            shape.add(ArgumentShape.PLAIN);
            plain.add(argument instanceof ConstantInput<?> constant ? constant.value() : argument);
        }
    }

    private void addShape(int kind) {
        shape.add(kind);
        allPlain = false;
    }
}
