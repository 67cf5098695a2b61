package dev.offload.internal.runtime.host;

import dev.offload.Input;
import dev.offload.internal.input.ConstantInput;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.ArgumentShape;
import dev.offload.spi.ResidentArgument;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a call, captured as bytes.
 *
 * @param shape see {@link ArgumentShape}; empty if all are plain
 */
record Arguments(Payload shape, Payload plain, List<Call> inputs, List<ResidentUse> residents) {
    Arguments(Payload shape, Payload plain, List<Call> inputs) {
        this(shape, plain, inputs, List.of());
    }

    static boolean hasResidents(@Nullable Object[] arguments) {
        for (Object argument : arguments) {
            if (argument instanceof ResidentArgument) {
                return true;
            }
        }
        return false;
    }

    static Arguments capture(@Nullable Object[] arguments, Codec codec, CallOwner owner) {
        for (Object argument : arguments) {
            if (argument instanceof Input || argument instanceof ResidentArgument) {
                return new Flattener(owner).capture(arguments, codec);
            }
        }
        return new Arguments(Payload.EMPTY, codec.encodeAll(arguments), List.of());
    }

    /** The calls that must succeed first: the inputs, and the writers of the residents. */
    List<Call> awaited() {
        return residents.isEmpty()
                ? inputs
                : Stream.concat(
                                inputs.stream(),
                                residents.stream().map(use -> use.from.writer).filter(Objects::nonNull))
                        .toList();
    }

    List<Use> uses() {
        return residents.stream().map(ResidentUse::forCoordinator).toList();
    }

    List<ResidentVersion> outputs() {
        return residents.stream().map(use -> use.to).filter(Objects::nonNull).toList();
    }

    boolean writes() {
        return !residents.isEmpty() && residents.stream().anyMatch(use -> use.writes);
    }

    private static final class Flattener {
        private final CallOwner owner;
        private final IntStream.Builder shape = IntStream.builder();
        private final List<@Nullable Object> plain = new ArrayList<>();
        private final List<Call> inputs = new ArrayList<>();
        private final List<ResidentUse> residents = new ArrayList<>();
        private boolean hasLists;

        Flattener(CallOwner owner) {
            this.owner = owner;
        }

        Arguments capture(@Nullable Object[] arguments, Codec codec) {
            for (Object argument : arguments) {
                add(argument);
            }
            // Without a shape, a lifted value makes the same key as a plain one.
            Payload shapeBytes = hasLists || !inputs.isEmpty() || !residents.isEmpty() ? shapeBytes() : Payload.EMPTY;
            return new Arguments(shapeBytes, codec.encodeAll(plain.toArray()), inputs, residents);
        }

        private void add(@Nullable Object argument) {
            if (argument instanceof TaskHandle<?> task) {
                shape.add(ArgumentShape.RESULT);
                inputs.add(task.callOf(owner));
            } else if (argument instanceof ResidentArgument resident) {
                shape.add(ArgumentShape.RESIDENT - addResident(resident));
            } else if (argument instanceof ListInput<?> list) {
                hasLists = true;
                shape.add(list.items().size());
                list.items().forEach(this::add);
            } else {
                shape.add(ArgumentShape.PLAIN);
                plain.add(argument instanceof ConstantInput<?> constant ? constant.value() : argument);
            }
        }

        /** Parameters that take the same resident share one object, as they would in a plain call. */
        private int addResident(ResidentArgument argument) {
            ResidentHandle<?> handle = owner.residents().handleOf(argument.resident());
            int index = 0;
            while (index < residents.size() && !residents.get(index).handle.equals(handle)) {
                index++;
            }
            if (index == residents.size()) {
                residents.add(new ResidentUse(handle, owner.residents().versionOf(handle), argument.view()));
            }
            residents.get(index).add(argument);
            return index;
        }

        private Payload shapeBytes() {
            int[] kinds = shape.build().toArray();
            int perChunk = Payload.MAX_CHUNK_BYTES / Integer.BYTES;
            List<byte[]> chunks = new ArrayList<>();
            for (int from = 0; from < kinds.length; from += perChunk) {
                int count = Math.min(perChunk, kinds.length - from);
                ByteBuffer chunk = ByteBuffer.allocate(count * Integer.BYTES);
                chunk.asIntBuffer().put(kinds, from, count);
                chunks.add(chunk.array());
            }
            return Payload.of(chunks);
        }
    }
}
