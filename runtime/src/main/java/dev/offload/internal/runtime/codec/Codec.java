package dev.offload.internal.runtime.codec;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import dev.offload.internal.runtime.codec.bytes.NameListener;
import dev.offload.internal.runtime.codec.bytes.PayloadStream;
import dev.offload.internal.runtime.codec.bytes.ResidentNames;
import dev.offload.internal.runtime.codec.bytes.Span;
import dev.offload.internal.runtime.codec.bytes.Spill;
import dev.offload.internal.runtime.codec.bytes.ValueSink;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes values. An unchanged value gives the same bytes each time. Equal values have equal identities in
 * every JVM, as long as they share their parts alike.
 *
 * <p>Not thread-safe: keep one per thread. It is usable again after a failure, and holds on to no value after a call.
 * Every failure is a {@link CodecException}.
 */
public final class Codec {
    // Stored format: each value starts with one of these tags, that of a Plain or a ListIndex, or with padding.
    public static final byte NULL_TAG = 0;
    static final byte GRAPH_TAG = 125;
    static final byte LIST_TAG = 126;
    static final byte FORMAT_ONE_GRAPH_TAG = 127;

    private final CodecState shared;
    private final Encoder encoder;
    private final Decoder decoder;

    /** Makes a codec that finds classes with {@code loader}. */
    public Codec(ClassLoader loader) {
        this(loader, null);
    }

    /** The same, for values that may hold residents. */
    public Codec(ClassLoader loader, @Nullable ResidentNames residents) {
        shared = new CodecState(loader, residents);
        encoder = new Encoder(shared);
        decoder = new Decoder(shared);
    }

    /** Joins encoded values into the encoding of a list of them, without decoding or copying any. */
    public static Payload listOf(List<Payload> values) {
        List<byte[]> chunks = new ArrayList<>();
        chunks.add(ByteBuffer.allocate(1 + Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(LIST_TAG)
                .putInt(values.size())
                .array());
        values.forEach(value -> chunks.addAll(value.chunks()));
        return Payload.of(chunks);
    }

    public Payload encode(@Nullable Object value) {
        return encoder.encode(new Object[] {value}, false, false).bytes();
    }

    /**
     * Encodes a value so that its parts can be found: a list gets a {@link ListIndex}, and a large primitive array, alone or in
     * that list, an {@link ArrayRange}. It decodes as that of {@link #encode} does, but must not go into a key.
     */
    public Payload encodeIndexed(@Nullable Object value) {
        return encoder.encodeIndexed(value, null);
    }

    /** The same, but returns null if that took more than {@code mostSmallBytes}. Then the sink has it all, and no copy was made. */
    public @Nullable Payload encodeIndexed(@Nullable Object value, ValueSink sink, long mostSmallBytes) {
        Spill spill = new Spill(sink, mostSmallBytes);
        Payload small = encoder.encodeIndexed(value, spill);
        return spill.hasBegun() ? null : small;
    }

    /** The same for what {@link #encodeAll(Object[])} writes. */
    public @Nullable Payload encodeAll(@Nullable Object[] values, ValueSink sink, long mostSmallBytes) {
        Spill spill = new Spill(sink, mostSmallBytes);
        Payload small = encoder.encodeAll(values, spill);
        return spill.hasBegun() ? null : small;
    }

    /** Whether the value that was last encoded for a sink may have other bytes in another JVM. */
    public boolean sawHashOrder() {
        return encoder.sawHashOrder;
    }

    /** A hash that equal values have alike in every JVM. Transient fields do not count. See also {@code ArrayDigest}. */
    public long digest(@Nullable Object value) {
        return encoder.digest(value);
    }

    /** Encodes the values as one graph, so that what they share is still shared after {@link #decodeAll}. */
    public Payload encodeAll(@Nullable Object[] values) {
        return encoder.encode(values, true, false).bytes();
    }

    /** The identity is the very same payload as the bytes, unless the value holds something in hash order. */
    public Keyed encodeKeyed(@Nullable Object value) {
        return encoder.encode(new Object[] {value}, false, true);
    }

    public Keyed encodeAllKeyed(@Nullable Object[] values) {
        return encoder.encode(values, true, true);
    }

    /** Divides the values that were last encoded together, as finely as what they share allows. */
    public List<Span> lastSpans() {
        return encoder.spans.spans();
    }

    /** The bytes that the keys of journal format 1 were made from. Null for a value that format 1 could not hold. */
    public @Nullable Payload encodeAsFormatOne(@Nullable Object value) {
        return encoder.encodeAsFormatOne(new Object[] {value}, false);
    }

    /** The same for the arguments of a call. */
    public @Nullable Payload encodeAllAsFormatOne(@Nullable Object[] values) {
        return encoder.encodeAsFormatOne(values, true);
    }

    /** Tells the listener of what is decoded from now on, until this is called with null. */
    public void listen(@Nullable NameListener listener) {
        shared.input.listener = listener;
    }

    public @Nullable Object decode(Payload payload) {
        return decode(new PayloadStream(payload));
    }

    /**
     * Decodes a value as its bytes arrive. The stream must end where the value ends, and is not closed. An unchecked
     * exception or an error from the stream comes out unchanged.
     */
    public @Nullable Object decode(InputStream in) {
        return decoder.decode(in);
    }

    /** Fills primitive arrays straight from the source. */
    public @Nullable Object decode(ValueSource value) {
        return decoder.decode(value);
    }

    /**
     * Decodes one element of a list or an array of objects. It reads only the index and that element's segment if it can, and
     * otherwise the whole.
     *
     * @throws IllegalArgumentException if there is no such element
     */
    public @Nullable Object decodePart(ValueSource value, int element) {
        return decoder.decodePart(value, element);
    }

    /** Decodes what {@link #encodeAll} wrote, and treats the stream as {@link #decode(InputStream)} does. */
    public @Nullable Object[] decodeAll(InputStream in) {
        return decoder.decodeAll(in);
    }
}
