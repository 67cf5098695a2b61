package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.input.PartInput;
import dev.offload.internal.runtime.call.ArgumentShape;
import dev.offload.internal.runtime.rank.residents.AttemptResources;
import java.io.IOException;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Puts a task's arguments together from plain values, results and residents, as their {@link ArgumentShape} says. */
final class ShapedArguments {
    private final IntBuffer shape;
    private final Iterator<@Nullable Object> plain;
    private final InputResults results;
    private final @Nullable AttemptResources resources;

    ShapedArguments(
            IntBuffer shape, @Nullable Object[] plain, InputResults results, @Nullable AttemptResources resources) {
        this.shape = shape;
        this.plain = Arrays.asList(plain).iterator();
        this.results = results;
        this.resources = resources;
    }

    @Nullable
    Object[] read() throws IOException {
        List<@Nullable Object> arguments = new ArrayList<>();
        while (shape.hasRemaining()) {
            arguments.add(next());
        }
        return arguments.toArray();
    }

    private @Nullable Object next() throws IOException {
        int kind = shape.get();
        if (kind == ArgumentShape.PLAIN) {
            return plain.next();
        }
        if (kind == ArgumentShape.RESULT) {
            return results.next();
        }
        if (kind == ArgumentShape.PART) {
            return nextPart(UnaryOperator.identity());
        }
        if (kind == ArgumentShape.COPY) {
            return requireNonNull(resources).copyOf(shape.get(), UnaryOperator.identity());
        }
        if (kind <= ArgumentShape.RESIDENT) {
            return requireNonNull(resources).argument(ArgumentShape.RESIDENT - kind);
        }
        List<@Nullable Object> list = new ArrayList<>(kind);
        while (list.size() < kind) {
            list.add(next());
        }
        return list;
    }

    /** Only the element is decoded or copied. {@code within} picks a part of that in turn. */
    private @Nullable Object nextPart(UnaryOperator<@Nullable Object> within) throws IOException {
        int index = shape.get();
        int whole = shape.get();
        if (whole == ArgumentShape.RESULT) {
            return within.apply(results.partOfNext(index));
        }
        UnaryOperator<@Nullable Object> pick = list -> within.apply(PartInput.elementOf(list, index));
        return whole == ArgumentShape.PART
                ? nextPart(pick)
                : requireNonNull(resources).copyOf(shape.get(), pick);
    }
}
