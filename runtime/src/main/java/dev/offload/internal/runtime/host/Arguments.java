package dev.offload.internal.runtime.host;

import dev.offload.Input;
import dev.offload.internal.input.ConstantInput;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.ArgumentShape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of a call, captured as bytes.
 *
 * @param shape see {@link ArgumentShape}; empty if all are plain
 */
record Arguments(Payload shape, Payload plain, List<Call> inputs) {
    static Arguments capture(@Nullable Object[] arguments, Codec codec, CallOwner owner) {
        for (Object argument : arguments) {
            if (argument instanceof Input) {
                return new Flattener(owner).capture(arguments, codec);
            }
        }
        return new Arguments(Payload.EMPTY, codec.encodeAll(arguments), List.of());
    }

    private static final class Flattener {
        private final CallOwner owner;
        private final IntStream.Builder shape = IntStream.builder();
        private final List<@Nullable Object> plain = new ArrayList<>();
        private final List<Call> inputs = new ArrayList<>();
        private boolean hasLists;

        Flattener(CallOwner owner) {
            this.owner = owner;
        }

        Arguments capture(@Nullable Object[] arguments, Codec codec) {
            for (Object argument : arguments) {
                add(argument);
            }
            // Without a shape, a lifted value makes the same key as a plain one.
            Payload shapeBytes = hasLists || !inputs.isEmpty() ? shapeBytes() : Payload.EMPTY;
            return new Arguments(shapeBytes, codec.encodeAll(plain.toArray()), inputs);
        }

        private void add(@Nullable Object argument) {
            if (argument instanceof TaskHandle<?> task) {
                shape.add(ArgumentShape.RESULT);
                inputs.add(task.callOf(owner));
            } else if (argument instanceof ListInput<?> list) {
                hasLists = true;
                shape.add(list.items().size());
                list.items().forEach(this::add);
            } else {
                shape.add(ArgumentShape.PLAIN);
                plain.add(argument instanceof ConstantInput<?> constant ? constant.value() : argument);
            }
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
