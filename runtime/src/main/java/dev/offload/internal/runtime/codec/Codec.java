package dev.offload.internal.runtime.codec;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes and decodes values. Equal values give equal bytes in every JVM, as long as they share their parts alike.
 *
 * <p>Not thread-safe: keep one per thread. It is usable again after a failure, and holds on to no value after a call.
 * Every failure is a {@link CodecException}.
 */
public final class Codec {
    // Stored format: each value starts with one of these tags, or with that of a Plain.
    private static final byte NULL_TAG = 0;
    private static final byte LIST_TAG = 126;
    private static final byte GRAPH_TAG = 127;

    private final ClassLoader loader;
    private final @Nullable ResidentNames residents;
    private final ChunkOutput output = new ChunkOutput();
    private final StreamInput input = new StreamInput();
    private @Nullable Graph graph;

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
        try {
            write(value, true);
            return finishWriting();
        } catch (Throwable thrown) {
            throw writeFailure(thrown);
        }
    }

    /** Encodes the values as one graph, so that what they share is still shared after {@link #decodeAll}. */
    public Payload encodeAll(@Nullable Object[] values) {
        try {
            boolean unshared = shareNothing(values);
            output.writeVarInt(values.length, true);
            for (Object value : values) {
                write(value, unshared);
            }
            return finishWriting();
        } catch (Throwable thrown) {
            throw writeFailure(thrown);
        }
    }

    public Keyed encodeKeyed(@Nullable Object value) {
        Payload bytes = encode(value);
        return new Keyed(bytes, bytes);
    }

    public Keyed encodeAllKeyed(@Nullable Object[] values) {
        Payload bytes = encodeAll(values);
        return new Keyed(bytes, bytes);
    }

    /** The bytes that the keys of journal format 1 were made from. Null for a value that format 1 could not hold. */
    public @Nullable Payload encodeAsFormatOne(@Nullable Object value) {
        return encode(value);
    }

    /** The same for the arguments of a call. */
    public @Nullable Payload encodeAllAsFormatOne(@Nullable Object[] values) {
        return encodeAll(values);
    }

    /** Tells the listener of what is decoded from now on, until this is called with null. */
    public void listen(@Nullable NameListener listener) {}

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

    private void write(@Nullable Object value, boolean unshared) {
        if (value == null) {
            output.writeByte(NULL_TAG);
            return;
        }
        Plain plain = Plain.of(value.getClass());
        if (plain == null || (plain.isArray() && !unshared)) {
            output.writeByte(GRAPH_TAG);
            graph().write(value);
            return;
        }
        try {
            output.writeByte(plain.tag);
            plain.write(output, value);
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
            return graph().read();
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
            if (graph != null) {
                graph.finish();
            }
        }
        return items;
    }

    /** Made on first use, because starting Kryo would slow the start of ranks that never need it. */
    private Graph graph() {
        if (graph == null) {
            graph = new Graph(loader, output, input, residents);
        }
        return graph;
    }

    private Payload finishWriting() {
        if (graph != null) {
            graph.finish();
        }
        return output.take();
    }

    private void finishReading() {
        if (!input.end()) {
            throw new Failure("its bytes go on after its end");
        }
        // A readObject method may have swallowed it.
        input.rethrowStreamFailure();
        if (graph != null) {
            graph.finish();
        }
    }

    private CodecException writeFailure(Throwable thrown) {
        graph = null;
        output.reset();
        return Failure.of(thrown).toException("serialized");
    }

    private CodecException readFailure(Throwable thrown) {
        graph = null;
        input.rethrowStreamFailure();
        return Failure.of(thrown).toException("deserialized");
    }
}
