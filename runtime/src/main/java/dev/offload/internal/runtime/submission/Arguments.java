package dev.offload.internal.runtime.submission;

import dev.offload.Input;
import dev.offload.Task;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.runtime.call.ArgumentShape;
import dev.offload.internal.runtime.call.FlatArguments;
import dev.offload.internal.runtime.client.CallOwner;
import dev.offload.internal.runtime.client.ResidentCalls;
import dev.offload.internal.runtime.client.ResidentHandle;
import dev.offload.internal.runtime.client.TaskHandle;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.spi.ResidentArgument;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a call, captured as bytes.
 *
 * @param shape see {@link ArgumentShape}; empty if all are plain
 * @param identity what stands for the plain ones in the key
 * @param formatOne what stood for them in journal format 1, if such a journal is being resumed
 * @param distributed the arrays of which each member of a gang gets a part
 */
public record Arguments(
        Payload shape,
        Payload plain,
        Payload identity,
        @Nullable Payload formatOne,
        List<Call> inputs,
        List<ResidentUse> residents,
        List<Payload> distributed) {

    public static boolean hasResidents(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof ResidentArgument) {
                return true;
            }
        }
        return false;
    }

    public static Arguments capture(@Nullable Object[] arguments, Codec codec, CallOwner owner, boolean formatOneToo) {
        for (Object argument : arguments) {
            if (argument instanceof Input || argument instanceof ResidentArgument) {
                List<ResidentUse> residents = new ArrayList<>(0);
                FlatArguments<Call> flat = new FlatArguments<>(
                        arguments,
                        codec,
                        task -> callOf(task, owner),
                        resident -> add(resident, residents, owner.residents()));
                Keyed plain = flat.plain();
                return new Arguments(
                        flat.shape(),
                        plain.bytes(),
                        plain.identity(),
                        formatOneToo ? flat.plainInFormatOne() : null,
                        flat.inputs,
                        residents,
                        flat.distributed);
            }
        }
        Keyed plain = codec.encodeAllKeyed(arguments);
        return new Arguments(
                Payload.EMPTY,
                plain.bytes(),
                plain.identity(),
                formatOneToo ? codec.encodeAllAsFormatOne(arguments) : null,
                List.of(),
                List.of(),
                List.of());
    }

    /** The calls that must succeed first: the inputs, and the writers of the residents. */
    public List<Call> awaited() {
        return residents.isEmpty()
                ? inputs
                : Stream.concat(
                                inputs.stream(),
                                residents.stream().map(use -> use.from.writer).filter(Objects::nonNull))
                        .toList();
    }

    public List<Use> uses() {
        return residents.stream().map(ResidentUse::forCoordinator).toList();
    }

    public List<ResidentVersion> outputs() {
        return residents.stream().map(use -> use.to).filter(Objects::nonNull).toList();
    }

    public boolean writes() {
        return !residents.isEmpty() && residents.stream().anyMatch(use -> use.writes);
    }

    public boolean hasDeviceArray() {
        return !residents.isEmpty() && residents.stream().anyMatch(use -> use.view == ResidentArgument.View.DEVICE);
    }

    public long bytes() {
        return plain.length()
                + (distributed.isEmpty()
                        ? 0
                        : distributed.stream().mapToLong(Payload::length).sum());
    }

    private static Call callOf(Task<?> task, CallOwner owner) {
        if (task instanceof TaskHandle<?> handle) {
            return handle.callOf(owner);
        }
        throw new IllegalArgumentException("task " + task + " was called by a task. Pass its result instead.");
    }

    /** Parameters that take the same resident share one object, as they would in a plain call. */
    private static int add(ResidentArgument argument, List<ResidentUse> uses, ResidentCalls owner) {
        ResidentHandle<?> handle = owner.handleOf(argument.resident());
        int index = 0;
        while (index < uses.size() && !uses.get(index).handle.equals(handle)) {
            index++;
        }
        if (index == uses.size()) {
            uses.add(new ResidentUse(handle, owner.versionOf(handle), argument.view()));
        }
        uses.get(index).add(argument);
        return index;
    }
}
