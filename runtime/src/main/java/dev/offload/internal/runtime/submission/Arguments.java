package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Use;
import dev.offload.spi.ResidentArgument;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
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

    /** The same with the versions that the call writes, which are named after it. */
    public Arguments withOutputsOf(Call call) {
        if (!writes()) {
            return this;
        }
        List<ResidentUse> named = IntStream.range(0, residents.size())
                .mapToObj(index -> residents.get(index).withOutputOf(call, index))
                .toList();
        return new Arguments(shape, plain, identity, formatOne, inputs, named, distributed);
    }

    /** The calls that must succeed first: the inputs, and the writers of the residents. */
    public List<Call> awaited() {
        return residents.isEmpty()
                ? inputs
                : Stream.concat(
                                inputs.stream(),
                                residents.stream()
                                        .map(use -> use.from().writer())
                                        .filter(Objects::nonNull))
                        .toList();
    }

    public List<Use> uses() {
        return residents.stream().map(ResidentUse::forCoordinator).toList();
    }

    public List<ResidentVersion> outputs() {
        return residents.stream().map(ResidentUse::to).filter(Objects::nonNull).toList();
    }

    public boolean writes() {
        return !residents.isEmpty() && residents.stream().anyMatch(ResidentUse::writes);
    }

    public boolean hasDeviceArray() {
        return !residents.isEmpty() && residents.stream().anyMatch(use -> use.view() == ResidentArgument.View.DEVICE);
    }

    public long bytes() {
        return plain.length()
                + (distributed.isEmpty()
                        ? 0
                        : distributed.stream().mapToLong(Payload::length).sum());
    }
}
