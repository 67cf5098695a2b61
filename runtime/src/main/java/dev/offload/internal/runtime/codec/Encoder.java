package dev.offload.internal.runtime.codec;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.Spill;
import dev.offload.internal.runtime.codec.graph.GraphWriter;
import dev.offload.internal.runtime.codec.graph.Untravelled;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The writing half of a {@link Codec}. */
final class Encoder {
    private enum Purpose {
        TRAVEL,
        /** The same, for a value that is alone, and may be read in parts or in place. */
        RANGES,
        DIGEST,
        IDENTITY,
        FORMAT_ONE
    }

    final SpanFinder spans = new SpanFinder();
    boolean sawHashOrder;

    private final CodecState shared;
    private final ChunkOutput output;
    private @Nullable ChunkOutput digests;

    /** That of the current call, if it has come to a graph. */
    private @Nullable GraphWriter writer;

    private Set<Object> leftOut = Set.of();

    Encoder(CodecState shared) {
        this.shared = shared;
        output = shared.output;
    }

    Keyed encode(@Nullable Object[] values, boolean counted, boolean keyed) {
        try {
            Payload bytes = writeWhatTravels(values, counted, Purpose.TRAVEL, null);
            if (!keyed || writer == null || !writer.sawHashOrder()) {
                return new Keyed(bytes, bytes);
            }
            writer = null;
            return new Keyed(bytes, write(values, counted, ChunkOutput.hashing(), Purpose.IDENTITY));
        } catch (Throwable thrown) {
            output.reset();
            throw Failure.of(thrown).toException("serialized");
        } finally {
            forgetWriter();
        }
    }

    Payload encodeIndexed(@Nullable Object value, @Nullable Spill spill) {
        return encodeSpilling(new Object[] {value}, Purpose.RANGES, spill);
    }

    Payload encodeAll(@Nullable Object[] values, Spill spill) {
        return encodeSpilling(values, Purpose.TRAVEL, spill);
    }

    private Payload encodeSpilling(@Nullable Object[] values, Purpose purpose, @Nullable Spill spill) {
        output.spillTo(spill);
        try {
            Payload bytes = writeWhatTravels(values, purpose == Purpose.TRAVEL, purpose, spill);
            sawHashOrder = writer != null && writer.sawHashOrder();
            return bytes;
        } catch (Throwable thrown) {
            output.reset();
            if (spill != null) {
                spill.rethrowSinkFailure();
            }
            throw Failure.of(thrown).toException("serialized");
        } finally {
            output.spillTo(null);
            forgetWriter();
        }
    }

    @Nullable
    Payload encodeAsFormatOne(@Nullable Object[] values, boolean counted) {
        try {
            Payload bytes = write(values, counted, output, Purpose.FORMAT_ONE);
            shared.finishFormatOne();
            return bytes;
        } catch (Failure refused) {
            shared.discardFormatOne();
            output.reset();
            return null;
        }
    }

    long digest(@Nullable Object value) {
        digests = digests != null ? digests : ChunkOutput.hashingInBulk();
        try {
            writeTo(digests, new Object[] {value}, false, Purpose.DIGEST);
            return digests.takeDigest();
        } catch (Throwable thrown) {
            digests.reset();
            throw Failure.of(thrown).toException("serialized");
        } finally {
            writer = null;
        }
    }

    private void forgetWriter() {
        if (writer != null) {
            writer = null;
            leftOut = Set.of();
        }
    }

    private Payload writeWhatTravels(
            @Nullable Object[] values, boolean counted, Purpose purpose, @Nullable Spill spill) {
        try {
            return write(values, counted, output, purpose);
        } catch (Failure failure) {
            if (writer == null || !writer.failedInOptionalField()) {
                throw failure;
            }
            output.reset();
            if (spill != null) {
                spill.restart();
            }
            leftOut = Untravelled.among(values, shared.catalog());
            writer = null;
            return write(values, counted, output, purpose);
        }
    }

    private Payload write(@Nullable Object[] values, boolean counted, ChunkOutput out, Purpose purpose) {
        writeTo(out, values, counted, purpose);
        return out.take();
    }

    private void writeTo(ChunkOutput out, @Nullable Object[] values, boolean counted, Purpose purpose) {
        boolean unshared = shareNothing(values);
        if (counted) {
            out.writeVarInt(values.length, true);
        }
        boolean spanned = counted && purpose == Purpose.TRAVEL;
        if (spanned) {
            spans.begin(values.length, out.total());
        }
        for (Object value : values) {
            writeOne(out, value, unshared, purpose);
            if (spanned) {
                spans.onWritten(out.total(), writer);
            }
        }
    }

    private void writeOne(ChunkOutput out, @Nullable Object value, boolean unshared, Purpose purpose) {
        if (value == null) {
            out.writeByte(Codec.NULL_TAG);
            return;
        }
        Plain plain = Plain.ofValue(value);
        if (plain != null && (unshared || !plain.isArray())) {
            if (purpose == Purpose.RANGES && plain.isArray() && ArrayRange.isLarge(value)) {
                ArrayRange.pad(out, value);
            }
            writePlain(plain, value, out);
        } else if (purpose == Purpose.FORMAT_ONE) {
            out.writeByte(Codec.FORMAT_ONE_GRAPH_TAG);
            shared.formatOne().writeRoot(value);
        } else if (purpose == Purpose.RANGES && GraphWriter.canIndex(value)) {
            out.writeByte(ListIndex.VALUE_TAG);
            writerFor(out, purpose).writeIndexed(value);
        } else {
            out.writeByte(Codec.GRAPH_TAG);
            writerFor(out, purpose).write(value);
        }
    }

    private GraphWriter writerFor(ChunkOutput out, Purpose purpose) {
        if (writer == null) {
            writer = purpose == Purpose.DIGEST
                    ? GraphWriter.forDigest(shared.catalog(), out)
                    : new GraphWriter(shared.catalog(), out, purpose == Purpose.IDENTITY, leftOut);
        }
        return writer;
    }

    private static void writePlain(Plain plain, Object value, ChunkOutput out) {
        try {
            out.writeByte(plain.tag);
            plain.write(out, value);
        } catch (Throwable thrown) {
            throw Failure.of(thrown).about(plain.type);
        }
    }

    private static boolean shareNothing(@Nullable Object[] values) {
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value == null) {
                continue;
            }
            Plain plain = Plain.ofValue(value);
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
}
