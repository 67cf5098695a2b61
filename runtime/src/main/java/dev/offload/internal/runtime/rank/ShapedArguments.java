package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.input.PartInput;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.runtime.call.ArgumentShape;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.rank.residents.AttemptResources;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.spi.TaskSignature;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Puts a task's arguments together from plain values, results and residents, as their {@link ArgumentShape} says. */
final class ShapedArguments {
    private final IntBuffer shape;
    private final InputValues values;
    private final @Nullable AttemptResources resources;
    /** The residents that are read from the store, by their numbers. Parameters that take the same one share it. */
    private @Nullable Map<Integer, @Nullable Object> fromStore;

    ShapedArguments(IntBuffer shape, InputValues values, @Nullable AttemptResources resources) {
        this.shape = shape;
        this.values = values;
        this.resources = resources;
    }

    static IntBuffer allPlain(int count) {
        return IntBuffer.wrap(
                IntStream.range(0, count).map(i -> ArgumentShape.PLAIN).toArray());
    }

    @Nullable
    Object[] read(TaskSignature signature) {
        List<@Nullable Object> arguments = new ArrayList<>();
        while (shape.hasRemaining()) {
            int kind = shape.get(shape.position());
            boolean whole = kind == ArgumentShape.PLAIN || kind == ArgumentShape.RESULT;
            values.readFor(whole ? arguments.size() : InputValues.NO_PARAMETER);
            arguments.add(next(Reading.of(signature, arguments.size())));
        }
        return arguments.toArray();
    }

    private @Nullable Object next(Reading reading) {
        int kind = shape.get();
        if (kind == ArgumentShape.PLAIN) {
            return values.nextPlain(reading);
        }
        if (kind == ArgumentShape.RESULT) {
            return values.nextResult(reading);
        }
        if (kind == ArgumentShape.PART) {
            return nextPart(reading, UnaryOperator.identity());
        }
        if (kind == ArgumentShape.COPY) {
            return copyOfResident(shape.get(), reading);
        }
        if (kind <= ArgumentShape.RESIDENT) {
            return resident(ArgumentShape.RESIDENT - kind, reading);
        }
        List<@Nullable Object> list = new ArrayList<>(kind);
        Reading ofElements = reading.ofElements();
        while (list.size() < kind) {
            list.add(next(ofElements));
        }
        return list;
    }

    private @Nullable Object resident(int index, Reading reading) {
        TaskPlan.Item item = requireNonNull(resources).item(index);
        if (item.use().access() != Use.Access.STORED) {
            return resources.argument(index);
        }
        if (reading.isView()) {
            return values.read(item.from(), storedOf(item), reading);
        }
        fromStore = fromStore != null ? fromStore : new HashMap<>();
        return fromStore.computeIfAbsent(index, first -> values.read(item.from(), storedOf(item), Reading.OWN_COPY));
    }

    private @Nullable Object copyOfResident(int index, Reading reading) {
        TaskPlan.Item item = requireNonNull(resources).item(index);
        return item.use().access() == Use.Access.STORED
                ? values.read(item.from(), storedOf(item), reading.isView() ? reading : Reading.OWN_COPY)
                : resources.copyOf(index, UnaryOperator.identity());
    }

    /** Only the element is decoded or copied. {@code within} picks a part of that in turn. */
    private @Nullable Object nextPart(Reading reading, UnaryOperator<@Nullable Object> within) {
        int index = shape.get();
        int whole = shape.get();
        if (whole == ArgumentShape.RESULT) {
            return within.apply(values.partOfNextResult(index, reading));
        }
        UnaryOperator<@Nullable Object> pick = list -> within.apply(PartInput.elementOf(list, index));
        if (whole == ArgumentShape.PART) {
            return nextPart(Reading.OWN_COPY, pick);
        }
        int resident = shape.get();
        TaskPlan.Item item = requireNonNull(resources).item(resident);
        return item.use().access() == Use.Access.STORED
                ? within.apply(values.readPart(storedOf(item), index, reading))
                : resources.copyOf(resident, pick);
    }

    private static LocatedValue storedOf(TaskPlan.Item item) {
        return requireNonNull(item.stored());
    }
}
