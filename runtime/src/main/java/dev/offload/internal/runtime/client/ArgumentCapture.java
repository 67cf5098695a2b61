package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.Input;
import dev.offload.Task;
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
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the values that a stub passes into {@link Arguments}. It serves one call that takes inputs or residents. */
final class ArgumentCapture {
    private final List<ResidentHandle<?>> handles = new ArrayList<>(0);
    private final List<ResidentUse> uses = new ArrayList<>(0);
    private final TaskCalls owner;

    ArgumentCapture(TaskCalls owner) {
        this.owner = owner;
    }

    static boolean hasResidents(@Nullable Object[] values) {
        for (Object value : values) {
            if (value instanceof ResidentArgument) {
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
        FlatArguments<Call> flat = new FlatArguments<>(values, owner.codec(), this::callOf, this::add);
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

    private Call callOf(Task<?> task) {
        return TaskHandle.of(task).callOf(owner);
    }

    /** Parameters that take the same resident share one object, as they would in a plain call. */
    private int add(ResidentArgument argument) {
        ResidentHandle<?> handle = owner.residents().handleOf(argument.resident());
        int index = handles.indexOf(handle);
        if (index < 0) {
            index = handles.size();
            uses.add(unused(owner.residents().versionOf(handle), argument.view()));
            handles.add(handle);
        }
        ResidentUse use = uses.get(index);
        if (argument.view() != use.view()) {
            throw new IllegalArgumentException("a call cannot take one resident as two different types");
        }
        boolean reads =
                argument.access() != ResidentArgument.Access.OUT || use.from().array() == null;
        boolean writes = argument.access() != ResidentArgument.Access.IN;
        uses.set(index, new ResidentUse(use.from(), use.view(), use.reads() || reads, use.writes() || writes, null));
        return index;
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
