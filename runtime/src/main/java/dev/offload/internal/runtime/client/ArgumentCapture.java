package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.Input;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.input.PartInput;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.FlatArguments;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.spi.ResidentArgument;
import dev.offload.spi.ResidentArgument.View;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the values that a stub passes into {@link Arguments}. It serves one call that takes inputs or residents. */
final class ArgumentCapture implements FlatArguments.Residents {
    private final List<ResidentHandle<?>> handles = new ArrayList<>(0);
    private final List<ResidentUse> uses = new ArrayList<>(0);
    private final Map<ResidentHandle<?>, Integer> numbers = new HashMap<>();
    private final TaskCalls owner;

    ArgumentCapture(TaskCalls owner) {
        this.owner = owner;
    }

    static boolean hasResidents(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof ResidentArgument || (value instanceof Input<?> input && hasResidents(input))) {
                return true;
            }
        }
        return false;
    }

    static boolean arePlain(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof Input || value instanceof ResidentArgument) {
                return false;
            }
        }
        return true;
    }

    static Arguments capturePlain(@Nullable Object[] values, Codec codec, boolean formatOneToo) {
        Keyed plain = codec.encodeAllKeyed(values);
        return new Arguments(
                Payload.EMPTY,
                plain.bytes(),
                plain.identity(),
                formatOneToo ? codec.encodeAllAsFormatOne(values) : null,
                List.of(),
                List.of(),
                List.of());
    }

    Arguments capture(@Nullable Object[] values, boolean formatOneToo) {
        FlatArguments<Call> flat = new FlatArguments<>(values, owner.codec(), this::callOf, this);
        Keyed plain = flat.plain();
        return new Arguments(
                flat.shape(),
                plain.bytes(),
                plain.identity(),
                formatOneToo ? flat.plainInFormatOne() : null,
                List.copyOf(flat.inputs),
                List.copyOf(uses),
                List.copyOf(flat.distributed));
    }

    /** In the order of {@link Arguments#residents}. */
    List<ResidentHandle<?>> handles() {
        return handles;
    }

    /** Parameters that take the same resident share one object, as they would in a plain call. */
    @Override
    public int numberOf(ResidentArgument argument) {
        int index = numberOf(argument.resident(), argument.view());
        ResidentUse use = uses.get(index);
        if (argument.view() != use.view()) {
            throw twoTypes();
        }
        boolean reads =
                argument.access() != ResidentArgument.Access.OUT || use.from().array() == null;
        boolean writes = argument.access() != ResidentArgument.Access.IN;
        uses.set(index, new ResidentUse(use.from(), use.view(), use.reads() || reads, use.writes() || writes, null));
        return index;
    }

    /** The copy is made from whatever form the marked parameters take. */
    @Override
    public int numberOfCopied(Resident<?> resident) {
        int index = numberOf(resident, View.VALUE);
        ResidentUse use = uses.get(index);
        if (use.writes() && use.view() == View.DEVICE) {
            throw twoTypes();
        }
        uses.set(index, new ResidentUse(use.from(), use.view(), true, use.writes(), null));
        return index;
    }

    private static boolean hasResidents(Input<?> input) {
        if (input instanceof ListInput<?> list) {
            return list.items().stream().anyMatch(ArgumentCapture::hasResidents);
        }
        return input instanceof PartInput<?> part ? hasResidents(part.whole()) : input instanceof Resident;
    }

    private Call callOf(Task<?> task) {
        return TaskHandle.of(task).callOf(owner);
    }

    private int numberOf(Resident<?> resident, View viewIfFirst) {
        return numbers.computeIfAbsent(owner.residents().handleOf(resident), handle -> {
            uses.add(unused(owner.residents().versionOf(handle), viewIfFirst));
            handles.add(handle);
            return handles.size() - 1;
        });
    }

    private static IllegalArgumentException twoTypes() {
        return new IllegalArgumentException("a call cannot take one resident as two different types");
    }

    private static ResidentUse unused(ResidentVersion from, View view) {
        long mappedBytes = view == View.MAPPED ? requireNonNull(from.array()).bytes() : 0;
        if (mappedBytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("a resident of " + mappedBytes
                    + " bytes cannot be mapped: a buffer holds less than 2 GiB. Split it, or take it as an array.");
        }
        return new ResidentUse(from, view, false, false, null);
    }
}
