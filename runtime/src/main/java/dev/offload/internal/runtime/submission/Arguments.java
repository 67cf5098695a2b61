package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.data.ValueIds;
import dev.offload.internal.runtime.call.ArgumentShape;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.call.DistributedArray;
import dev.offload.spi.ResidentArgument;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a call, captured as bytes.
 *
 * @param shape see {@link ArgumentShape}; empty if all are plain
 * @param plain with null in place of the large ones
 * @param identity what stands for the plain ones in the key
 * @param formatOne what stood for them in journal format 1, if such a journal is being resumed
 * @param distributed the arrays of which each member of a gang gets a part
 */
public record Arguments(
        Payload shape,
        Payload plain,
        List<LargeArgument> large,
        Payload identity,
        @Nullable Payload formatOne,
        List<Call> inputs,
        List<ResidentUse> residents,
        List<DistributedArray> distributed) {

    /** Roughly what a version takes, in the table and in its handle. */
    private static final long BYTES_A_RESIDENT = 2048;

    /** The same with the versions that the call writes, which are named after it. */
    public Arguments withOutputsOf(Call call) {
        if (!writes()) {
            return this;
        }
        List<ResidentUse> named = IntStream.range(0, residents.size())
                .mapToObj(index -> residents.get(index).withOutputOf(call, index))
                .toList();
        return new Arguments(shape, plain, large, identity, formatOne, inputs, named, distributed);
    }

    /** For a call whose large arguments were not stored, because it will not run. */
    public Arguments withoutLarge() {
        return new Arguments(shape, plain, List.of(), identity, formatOne, inputs, residents, distributed);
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

    /** Those of the residents come first, in their order. */
    public List<Use> uses(CallOptions options) {
        List<Use> uses = new ArrayList<>(residents.size() + large.size());
        for (ResidentUse use : residents) {
            uses.add(use.forCoordinator(options));
        }
        if (!large.isEmpty()) {
            large.stream()
                    .map(LargeArgument::value)
                    .distinct()
                    .forEach(value -> uses.add(new Use(value, Use.NOTHING, Use.Access.STORED)));
        }
        BitSet parts = inputsReadInPart();
        if (parts != null) {
            Set<Call> onlyInPart = new LinkedHashSet<>();
            parts.stream().forEach(input -> onlyInPart.add(inputs.get(input)));
            IntStream.range(0, inputs.size())
                    .filter(input -> !parts.get(input))
                    .forEach(input -> onlyInPart.remove(inputs.get(input)));
            onlyInPart.forEach(input -> uses.add(new Use(ValueIds.ofResult(input.id), Use.NOTHING, Use.Access.PART)));
        }
        return uses;
    }

    public boolean hasUses() {
        return !residents.isEmpty() || !large.isEmpty() || inputsReadInPart() != null;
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

    /** What the host's heap holds for the call until it ends, beyond what it does for any. */
    public long bytes() {
        return plain.length()
                + residents.size() * BYTES_A_RESIDENT
                + (distributed.isEmpty()
                        ? 0
                        : distributed.stream()
                                .mapToLong(array -> array.bytes().length())
                                .sum());
    }

    private @Nullable BitSet inputsReadInPart() {
        return inputs.isEmpty() ? null : ArgumentShape.inputsReadInPart(shape);
    }
}
