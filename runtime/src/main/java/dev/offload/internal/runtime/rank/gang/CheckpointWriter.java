package dev.offload.internal.runtime.rank.gang;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.IndexRanges;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.stored.InlineLimits;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.stored.StoreCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Writes a member's item of a gang checkpoint, in a stored format: see docs/internals/journal-format.md. It gives what the
 * member sends to the host, which is a small item itself, and a reference for one that went to the node's store.
 */
public final class CheckpointWriter {
    /** {@code length} is that of the whole array. */
    public record Part(String name, int length, IndexRanges ranges, Object values) {}

    private final StoreCodec store;
    private final int mostInlineBytes;

    public CheckpointWriter(StoreCodec store, int members) {
        this.store = store;
        mostInlineBytes = InlineLimits.GANG_CHECKPOINT_BYTES / members;
    }

    /** For what the member has passed to {@code save}. */
    public Payload write(Payload progress) {
        List<byte[]> chunks = new ArrayList<>(progress.chunks());
        chunks.add(
                0,
                ArrayType.of(byte[].class, Math.toIntExact(progress.length())).prefix());
        Payload item = Payload.of(chunks);
        return item.length() <= mostInlineBytes ? item : References.pack(store.put(item, 0));
    }

    public Payload write(int iteration, List<Part> parts) {
        List<Object> values = new ArrayList<>(List.of(iteration));
        parts.forEach(part -> values.addAll(List.of(part.name, part.length, part.ranges.pairs(), part.values)));
        Codec codec = store.codec();
        if (values.stream().mapToLong(CheckpointWriter::bytesOfArray).sum() <= mostInlineBytes) {
            return Codec.listOf(values.stream().map(codec::encode).toList());
        }
        return References.pack(store.write(sink -> {
            Codec.listOf(Collections.nCopies(values.size(), Payload.EMPTY))
                    .chunks()
                    .forEach(sink::write);
            for (Object value : values) {
                ArrayType array = ArrayType.of(value);
                if (array == null) {
                    codec.encode(value).chunks().forEach(sink::write);
                } else {
                    sink.write(array.prefix());
                    sink.writeElements(value, 0, array.length());
                }
            }
            return sink.seal(0);
        }));
    }

    private static long bytesOfArray(Object value) {
        ArrayType array = ArrayType.of(value);
        return array == null ? 0 : array.bytes();
    }
}
