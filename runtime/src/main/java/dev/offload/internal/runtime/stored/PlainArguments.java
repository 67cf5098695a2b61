package dev.offload.internal.runtime.stored;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import com.esotericsoftware.kryo.io.Output;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.Span;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A call's plain arguments, with the large ones taken out. Those go to a store by themselves, so that calls which differ
 * only in the others can share them.
 *
 * @param inline all the arguments, with null in place of each large one
 * @param identity what stands for all of them in the call's key. How it is made is a stored format.
 */
public record PlainArguments(Payload inline, Payload identity, List<Large> large) {
    private static final int PIECE_BYTES = 16 * 1024;
    /** Stored format. */
    private static final long SECTION_BYTES = 1 << 20;

    private static final int MOST_CHARS_OF_SCALAR = 1024;

    /**
     * One large argument, or several in a row that may share objects.
     *
     * @param digest equal for equal bytes
     * @param writer writes it, and may do so more than once. It reads the caller's own objects, and so is for that call.
     */
    public record Large(int position, int count, Key digest, Consumer<StoreSink> writer) {
        public Location store(StoreCodec codec) {
            return codec.write(sink -> {
                writer.accept(sink);
                return sink.seal(0);
            });
        }
    }

    public static PlainArguments of(@Nullable Object[] values, Codec codec) {
        PlainArguments split = hasLargeArray(values) ? withoutArrays(values, codec) : null;
        if (split != null) {
            return split;
        }
        Keyed all = codec.encodeAllKeyed(values);
        return all.bytes().length() <= InlineLimits.ARGUMENT_BYTES
                ? new PlainArguments(all.bytes(), all.identity(), List.of())
                : withoutObjects(values, all, codec);
    }

    /** Null if another argument may refer to one of the arrays, which must then stay in one graph with it. */
    private static @Nullable PlainArguments withoutArrays(@Nullable Object[] values, Codec codec) {
        @Nullable Object[] rest = values.clone();
        Set<Object> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
        for (int i = 0; i < values.length; i++) {
            if (isLargeArray(values[i])) {
                rest[i] = null;
                if (!arrays.add(values[i])) {
                    return null;
                }
            }
        }
        Keyed others = codec.encodeAllKeyed(rest);
        if (others.bytes().length() > InlineLimits.ARGUMENT_BYTES) {
            return null;
        }
        List<Large> large = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            Object array = values[i];
            if (array != null && rest[i] == null) {
                large.add(ofArray(i, array, codec));
            }
        }
        return new PlainArguments(others.bytes(), identityOf(others.identity(), large), large);
    }

    private static Large ofArray(int position, Object array, Codec codec) {
        return new Large(position, 1, digestInSections(array), sink -> codec.encodeIndexed(array, sink, 0));
    }

    private static PlainArguments withoutObjects(@Nullable Object[] values, Keyed all, Codec codec) {
        @Nullable Object[] rest = values.clone();
        List<Large> large = new ArrayList<>();
        for (Span span : spansToStore(values, all.bytes().length(), codec.lastSpans())) {
            large.add(ofSpan(values, span, all.bytes(), codec));
            Arrays.fill(rest, span.first(), span.end(), null);
        }
        Payload inline = codec.encodeAll(rest);
        return new PlainArguments(
                inline, all.identity().equals(all.bytes()) ? identityOf(inline, large) : all.identity(), large);
    }

    /** The large ones, if that leaves few enough bytes. Otherwise all as one, but for the scalars at either end. */
    private static List<Span> spansToStore(@Nullable Object[] values, long allBytes, List<Span> spans) {
        List<Span> large = spans.stream()
                .filter(span -> span.bytes() > InlineLimits.ARGUMENT_BYTES)
                .toList();
        if (allBytes - large.stream().mapToLong(Span::bytes).sum() <= InlineLimits.ARGUMENT_BYTES) {
            return large;
        }
        int first = 0;
        int last = spans.size() - 1;
        while (first < last && isScalar(values[spans.get(first).first()])) {
            first++;
        }
        while (first < last && isScalar(values[spans.get(last).first()])) {
            last--;
        }
        return List.of(new Span(
                spans.get(first).first(),
                spans.get(last).end(),
                spans.get(first).from(),
                spans.get(last).to()));
    }

    private static Large ofSpan(@Nullable Object[] values, Span span, Payload all, Codec codec) {
        Object alone = span.count() == 1 ? values[span.first()] : null;
        if (alone != null && isLargeArray(alone)) {
            return ofArray(span.first(), alone, codec);
        }
        List<ByteBuffer> pieces = piecesOf(values, span, all, codec);
        HashStream128 hash = Hashing.xxh3_128().hashStream();
        pieces.forEach(
                piece -> hash.putBytes(piece.array(), piece.arrayOffset() + piece.position(), piece.remaining()));
        Consumer<StoreSink> writer = alone instanceof List<?> list && !list.isEmpty() && ArrayRange.isLarge(list.get(0))
                // With an index, so that buffers can view its arrays.
                ? sink -> codec.encodeIndexed(list, sink, 0)
                : sink -> pieces.forEach(piece -> sink.write(piece.duplicate()));
        return new Large(span.first(), span.count(), keyOf(hash), writer);
    }

    /** Its bytes stand alone only if no object comes before it, since classes are named once. Else it is encoded again. */
    private static List<ByteBuffer> piecesOf(@Nullable Object[] values, Span span, Payload all, Codec codec) {
        if (!Arrays.stream(values, 0, span.first()).allMatch(PlainArguments::isScalar)) {
            Payload own = span.count() == 1
                    ? codec.encode(values[span.first()])
                    : codec.encodeAll(Arrays.copyOfRange(values, span.first(), span.end()));
            return piecesOf(own, 0, own.length());
        }
        List<ByteBuffer> pieces = piecesOf(all, span.from(), span.to());
        if (span.count() > 1) {
            pieces.add(0, ByteBuffer.wrap(countOf(span.count())));
        }
        return pieces;
    }

    private static Payload identityOf(Payload ofOthers, List<Large> large) {
        ByteBuffer digests = ByteBuffer.allocate(large.size() * (Integer.BYTES + 2 * Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN);
        large.forEach(
                one -> digests.putInt(one.position).putLong(one.digest.high()).putLong(one.digest.low()));
        List<byte[]> chunks = new ArrayList<>(ofOthers.chunks());
        chunks.add(digests.array());
        return Payload.of(chunks);
    }

    /** The hash of the array's encoding, which is not made. */
    public static Key digestOfArray(Object array) {
        ArrayType type = requireNonNull(ArrayType.of(array));
        HashStream128 hash = Hashing.xxh3_128().hashStream().putBytes(type.prefix());
        type.streamElements(array, new byte[PIECE_BYTES], (bytes, length) -> hash.putBytes(bytes, 0, length));
        return keyOf(hash);
    }

    /** The hash takes longer than the copy into the store, so the host's idle cores share it. */
    private static Key digestInSections(Object array) {
        ArrayType type = requireNonNull(ArrayType.of(array));
        if (type.bytes() <= SECTION_BYTES) {
            return digestOfArray(array);
        }
        HashStream128 hash = Hashing.xxh3_128().hashStream().putBytes(type.prefix());
        LongStream.range(0, (type.bytes() + SECTION_BYTES - 1) / SECTION_BYTES)
                .parallel()
                .mapToObj(section -> digestOfSection(array, type, section * SECTION_BYTES))
                .toList()
                .forEach(section -> hash.putLong(section.high()).putLong(section.low()));
        return keyOf(hash);
    }

    private static Key digestOfSection(Object array, ArrayType type, long from) {
        HashStream128 hash = Hashing.xxh3_128().hashStream();
        type.streamElements(
                array,
                from,
                Math.min(type.bytes(), from + SECTION_BYTES),
                new byte[PIECE_BYTES],
                (bytes, length) -> hash.putBytes(bytes, 0, length));
        return keyOf(hash);
    }

    private static List<ByteBuffer> piecesOf(Payload payload, long from, long to) {
        List<ByteBuffer> pieces = new ArrayList<>();
        long start = 0;
        for (byte[] chunk : payload.chunks()) {
            long low = Math.max(from - start, 0);
            long high = Math.min(to - start, chunk.length);
            if (low < high) {
                pieces.add(ByteBuffer.wrap(chunk, (int) low, (int) (high - low)));
            }
            start += chunk.length;
        }
        return pieces;
    }

    private static byte[] countOf(int values) {
        Output out = new Output(Long.BYTES);
        out.writeVarInt(values, true);
        return out.toBytes();
    }

    private static boolean hasLargeArray(@Nullable Object[] values) {
        for (Object value : values) {
            if (isLargeArray(value)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLargeArray(@Nullable Object value) {
        if (value == null
                || !value.getClass().isArray()
                || Array.getLength(value) <= InlineLimits.ARGUMENT_BYTES / Long.BYTES) {
            return false;
        }
        ArrayType type = ArrayType.of(value);
        return type != null && type.bytes() > InlineLimits.ARGUMENT_BYTES;
    }

    /** Its bytes do not depend on the other arguments. */
    private static boolean isScalar(@Nullable Object value) {
        if (value instanceof String text) {
            return text.length() <= MOST_CHARS_OF_SCALAR;
        }
        Plain plain = value == null ? null : Plain.of(value.getClass());
        return value == null || (plain != null && !plain.isArray());
    }

    private static Key keyOf(HashStream128 hash) {
        HashValue128 value = hash.get();
        return new Key(value.getMostSignificantBits(), value.getLeastSignificantBits());
    }
}
