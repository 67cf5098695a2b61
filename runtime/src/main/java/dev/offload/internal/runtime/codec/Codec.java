package dev.offload.internal.runtime.codec;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.codec.bytes.NameListener;
import dev.offload.internal.runtime.codec.bytes.PayloadStream;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.ResidentNames;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.formatone.Graph;
import dev.offload.internal.runtime.codec.graph.Catalog;
import dev.offload.internal.runtime.codec.graph.GraphReader;
import dev.offload.internal.runtime.codec.graph.GraphWriter;
import dev.offload.internal.runtime.codec.graph.Untravelled;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes values. An unchanged value gives the same bytes each time. Equal values have equal identities in
 * every JVM, as long as they share their parts alike.
 *
 * <p>Not thread-safe: keep one per thread. It is usable again after a failure, and holds on to no value after a call.
 * Every failure is a {@link CodecException}.
 */
public final class Codec {
    private enum Purpose {
        TRAVEL,
        IDENTITY,
        FORMAT_ONE
    }

    // Stored format: each value starts with one of these tags, or with that of a Plain.
    private static final byte NULL_TAG = 0;
    private static final byte GRAPH_TAG = 125;
    private static final byte LIST_TAG = 126;
    private static final byte FORMAT_ONE_GRAPH_TAG = 127;

    private final ClassLoader loader;
    private final @Nullable ResidentNames residents;
    private final ChunkOutput output = new ChunkOutput();
    private final StreamInput input = new StreamInput();
    // Made on first use, because they would slow the start of ranks that never need them.
    private @Nullable Catalog catalog;
    private @Nullable Graph formatOne;

    // Those of the current call, if it has come to a graph.
    private @Nullable GraphWriter writer;
    private @Nullable GraphReader reader;

    private Set<Object> leftOut = Set.of();

    /** Makes a codec that finds classes with {@code loader}. */
    public Codec(ClassLoader loader) {
        this(loader, null);
    }

    /** The same, for values that may hold residents. */
    public Codec(ClassLoader loader, @Nullable ResidentNames residents) {
        this.loader = loader;
        this.residents = residents;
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
        return encode(new Object[] {value}, false, false).bytes();
    }

    /** Encodes the values as one graph, so that what they share is still shared after {@link #decodeAll}. */
    public Payload encodeAll(@Nullable Object[] values) {
        return encode(values, true, false).bytes();
    }

    /** The identity is the very same payload as the bytes, unless the value holds something in hash order. */
    public Keyed encodeKeyed(@Nullable Object value) {
        return encode(new Object[] {value}, false, true);
    }

    public Keyed encodeAllKeyed(@Nullable Object[] values) {
        return encode(values, true, true);
    }

    /** The bytes that the keys of journal format 1 were made from. Null for a value that format 1 could not hold. */
    public @Nullable Payload encodeAsFormatOne(@Nullable Object value) {
        return encodeAsFormatOne(new Object[] {value}, false);
    }

    /** The same for the arguments of a call. */
    public @Nullable Payload encodeAllAsFormatOne(@Nullable Object[] values) {
        return encodeAsFormatOne(values, true);
    }

    /** Tells the listener of what is decoded from now on, until this is called with null. */
    public void listen(@Nullable NameListener listener) {
        input.listener = listener;
    }

    public @Nullable Object decode(Payload payload) {
        return decode(new PayloadStream(payload));
    }

    /**
     * Decodes a value as its bytes arrive. The stream must end where the value ends, and is not closed. An unchecked
     * exception or an error from the stream comes out unchanged.
     */
    public @Nullable Object decode(InputStream in) {
        try {
            input.attach(in);
            Object value = read();
            finishReading();
            return value;
        } catch (Throwable thrown) {
            throw readFailure(thrown);
        } finally {
            input.detach();
        }
    }

    /** Decodes what {@link #encodeAll} wrote, and treats the stream as {@link #decode(InputStream)} does. */
    public @Nullable Object[] decodeAll(InputStream in) {
        try {
            input.attach(in);
            @Nullable Object[] values = new Object[input.readVarInt(true)];
            for (int i = 0; i < values.length; i++) {
                values[i] = read();
            }
            finishReading();
            return values;
        } catch (Throwable thrown) {
            throw readFailure(thrown);
        } finally {
            input.detach();
        }
    }

    private static boolean shareNothing(@Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null) {
                continue;
            }
            Plain plain = Plain.of(value.getClass());
            if (plain == null || (plain.isArray() && occursBefore(values, i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean occursBefore(@Nullable Object[] values, int index) {
        for (int i = 0; i < index; i++) {
            if (values[i] == values[index]) {
                return true;
            }
        }
        return false;
    }

    private Keyed encode(@Nullable Object[] values, boolean counted, boolean keyed) {
        try {
            Payload bytes = writeWhatTravels(values, counted);
            if (!keyed || writer == null || !writer.sawHashOrder()) {
                return new Keyed(bytes, bytes);
            }
            writer = null;
            return new Keyed(bytes, write(values, counted, ChunkOutput.hashing(), Purpose.IDENTITY));
        } catch (Throwable thrown) {
            output.reset();
            throw Failure.of(thrown).toException("serialized");
        } finally {
            if (writer != null) {
                writer = null;
                leftOut = Set.of();
            }
        }
    }

    private Payload writeWhatTravels(@Nullable Object[] values, boolean counted) {
        try {
            return write(values, counted, output, Purpose.TRAVEL);
        } catch (Failure failure) {
            if (writer == null || !writer.failedInOptionalField()) {
                throw failure;
            }
            output.reset();
            leftOut = Untravelled.among(values, catalog());
            writer = null;
            return write(values, counted, output, Purpose.TRAVEL);
        }
    }

    private @Nullable Payload encodeAsFormatOne(@Nullable Object[] values, boolean counted) {
        try {
            Payload bytes = write(values, counted, output, Purpose.FORMAT_ONE);
            finishGraphs();
            return bytes;
        } catch (Failure refused) {
            formatOne = null;
            output.reset();
            return null;
        }
    }

    private Payload write(@Nullable Object[] values, boolean counted, ChunkOutput out, Purpose purpose) {
        boolean unshared = shareNothing(values);
        if (counted) {
            out.writeVarInt(values.length, true);
        }
        for (Object value : values) {
            if (value == null) {
                out.writeByte(NULL_TAG);
                continue;
            }
            Plain plain = Plain.of(value.getClass());
            if (plain != null && (unshared || !plain.isArray())) {
                writePlain(plain, value, out);
            } else if (purpose == Purpose.FORMAT_ONE) {
                out.writeByte(FORMAT_ONE_GRAPH_TAG);
                formatOne().writeRoot(value);
            } else {
                if (writer == null) {
                    writer = new GraphWriter(catalog(), out, purpose == Purpose.IDENTITY, leftOut);
                }
                out.writeByte(GRAPH_TAG);
                writer.write(value);
            }
        }
        return out.take();
    }

    private static void writePlain(Plain plain, Object value, ChunkOutput out) {
        try {
            out.writeByte(plain.tag);
            plain.write(out, value);
        } catch (Throwable thrown) {
            throw Failure.of(thrown).about(plain.type);
        }
    }

    private @Nullable Object read() {
        byte tag = input.readByte();
        if (tag == NULL_TAG) {
            return null;
        }
        if (tag == GRAPH_TAG) {
            if (reader == null) {
                reader = new GraphReader(catalog(), input);
            }
            return reader.read();
        }
        if (tag == FORMAT_ONE_GRAPH_TAG) {
            return formatOne().read();
        }
        if (tag == LIST_TAG) {
            return readList();
        }
        Plain plain = Plain.ofTag(tag);
        try {
            return plain.read(input);
        } catch (Throwable thrown) {
            throw Failure.of(thrown).about(plain.type);
        }
    }

    /** Each item was encoded by itself. */
    private List<@Nullable Object> readList() {
        List<@Nullable Object> items = new ArrayList<>();
        for (int left = input.readInt(); left > 0; left--) {
            items.add(read());
            finishGraphs();
        }
        return items;
    }

    private Catalog catalog() {
        if (catalog == null) {
            catalog = new Catalog(loader, residents);
        }
        return catalog;
    }

    private Graph formatOne() {
        if (formatOne == null) {
            formatOne = new Graph(loader, output, input, residents);
        }
        return formatOne;
    }

    private void finishGraphs() {
        if (reader != null) {
            reader.finish();
            reader = null;
        }
        if (formatOne != null) {
            formatOne.finish();
        }
    }

    private void finishReading() {
        if (!input.end()) {
            throw new Failure("its bytes go on after its end");
        }
        // A readObject method may have swallowed it.
        input.rethrowStreamFailure();
        finishGraphs();
    }

    private CodecException readFailure(Throwable thrown) {
        reader = null;
        formatOne = null;
        input.rethrowStreamFailure();
        return Failure.of(thrown).toException("deserialized");
    }
}
