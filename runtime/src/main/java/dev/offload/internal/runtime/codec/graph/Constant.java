package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.PayloadStream;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sentinel, which travels as the name of its field. A digest of its content goes with it, so that the receiver never
 * takes its own in place of one that holds something else.
 */
final class Constant {
    /** What arrives. The second half applies if the receiver's own differs. */
    enum Arrival {
        // Stored format: the codes are fixed.
        OWN(1),
        OWN_OR_REFUSED(2),
        OWN_OR_COPY(3);

        final int code;

        Arrival(int code) {
            this.code = code;
        }
    }

    /** Constants within constants count this far down, which bounds the work when they refer to each other. */
    static final int MOST_NESTED = 3;

    private static final byte[] NOTHING = {};

    private final Field field;
    private final Arrival arrival;
    private final byte[] digest;
    private final Object value;

    private Constant(Field field, Arrival arrival, byte[] digest, Object value) {
        this.field = field;
        this.arrival = arrival;
        this.digest = digest;
        this.value = value;
    }

    /** Null if the object cannot be checked, and no code is known to need its identity. */
    static @Nullable Constant of(Catalog catalog, Field field, Object value, Arrival arrival) {
        byte[] digest = arrival == Arrival.OWN ? NOTHING : digestOf(catalog, value);
        return digest.length == 0 && arrival == Arrival.OWN_OR_COPY
                ? null
                : new Constant(field, arrival, digest, value);
    }

    Parts write(GraphWriter writer) {
        writer.out.writeByte(Tag.CONSTANT);
        writer.writeName(field.getDeclaringClass().getName());
        writer.writeName(field.getName());
        writer.out.writeByte(arrival.code);
        Plain.BYTES.write(writer.out, digest);
        if (arrival == Arrival.OWN_OR_COPY && !writer.canonical) {
            // Apart from the graph, so that the receiver can skip it.
            ChunkOutput content = ChunkOutput.small();
            if (writeContent(writer.catalog, value, content, false).sawHashOrder()) {
                writer.noteHashOrder();
            }
            List<byte[]> chunks = content.take().chunks();
            writer.out.writeVarInt(chunks.size(), true);
            chunks.forEach(chunk -> Plain.BYTES.write(writer.out, chunk));
        }
        return Parts.NONE;
    }

    static Object read(GraphReader reader) throws ReflectiveOperationException {
        StreamInput in = reader.in;
        String owner = reader.readName();
        String name = reader.readName();
        int arrival = in.readByte();
        byte[] digest = (byte[]) Plain.BYTES.read(in);
        List<byte[]> chunks = new ArrayList<>();
        for (int left = arrival == Arrival.OWN_OR_COPY.code ? in.readVarInt(true) : 0; left > 0; left--) {
            chunks.add((byte[]) Plain.BYTES.read(in));
        }
        Object own = ownOrNull(reader.catalog, owner, name);
        if (own != null && (digest.length == 0 || Arrays.equals(digest, digestOf(reader.catalog, own)))) {
            if (in.listener != null && !chunks.isEmpty()) {
                readContent(reader, chunks);
            }
            return own;
        }
        if (chunks.isEmpty()) {
            throw new Failure(
                            own == null
                                    ? "there is no such constant here"
                                    : "code compares it with ==, but it holds something else here than where it was"
                                            + " sent; keep what changes out of it")
                    .about("constant " + owner + "." + name);
        }
        return readContent(reader, chunks);
    }

    private static @Nullable Object ownOrNull(Catalog catalog, String owner, String name) {
        try {
            return Slot.getStatic(catalog.classNamed(owner).getDeclaredField(name));
        } catch (ReflectiveOperationException | LinkageError | Failure unusable) {
            // No code here can compare with it either.
            return null;
        }
    }

    private static Object readContent(GraphReader outer, List<byte[]> chunks) {
        StreamInput in = new StreamInput();
        in.listener = outer.in.listener;
        in.attach(new PayloadStream(Payload.of(chunks)));
        GraphReader reader = new GraphReader(outer.catalog, in);
        Object copy = requireNonNull(reader.read());
        reader.finish();
        return copy;
    }

    /** Empty if the content cannot travel. */
    private static byte[] digestOf(Catalog catalog, Object value) {
        ChunkOutput hashing = ChunkOutput.hashing();
        try {
            writeContent(catalog, value, hashing, true);
            return hashing.take().chunks().get(0);
        } catch (Failure refused) {
            return NOTHING;
        }
    }

    private static GraphWriter writeContent(Catalog catalog, Object value, ChunkOutput out, boolean canonical) {
        catalog.openConstants.add(value);
        try {
            GraphWriter writer = new GraphWriter(catalog, out, canonical, Set.of());
            writer.write(value);
            return writer;
        } finally {
            catalog.openConstants.remove(value);
        }
    }
}
