package dev.offload.internal.runtime.codec;

import dev.offload.internal.input.PartInput;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.RangeStream;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import dev.offload.internal.runtime.codec.graph.GraphReader;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The reading half of a {@link Codec}. */
final class Decoder {
    private final CodecState shared;
    private final StreamInput input;

    /** That of the current call, if it has come to a graph. */
    private @Nullable GraphReader reader;

    Decoder(CodecState shared) {
        this.shared = shared;
        input = shared.input;
    }

    @Nullable
    Object decode(InputStream in) {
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

    @Nullable
    Object[] decodeAll(InputStream in) {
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

    @Nullable
    Object decode(ValueSource value) {
        try (RangeStream whole = new RangeStream(value, 0, value.length())) {
            return decode(whole);
        }
    }

    @Nullable
    Object decodePart(ValueSource value, int element) {
        ListIndex index = ListIndex.of(value);
        if (index != null) {
            PartInput.checkIndex(element, index.size());
            ListIndex.Segment segment = index.segmentOf(element);
            if (segment.standsAlone()) {
                try (RangeStream range = new RangeStream(value, segment.from(), segment.to())) {
                    return decodeIn(segment, range, element);
                }
            }
        }
        return PartInput.elementOf(decode(value), element);
    }

    private @Nullable Object decodeIn(ListIndex.Segment segment, RangeStream range, int element) {
        try {
            input.attach(range);
            GraphReader elements = new GraphReader(shared.catalog(), input, segment.firstHandle());
            for (int before = segment.firstElement(); before < element; before++) {
                elements.read();
            }
            Object part = elements.read();
            input.rethrowStreamFailure();
            elements.finish();
            return part;
        } catch (Throwable thrown) {
            throw readFailure(thrown);
        } finally {
            input.detach();
        }
    }

    private @Nullable Object read() {
        byte tag = input.readByte();
        while (tag == ArrayRange.PADDING_TAG) {
            tag = input.readByte();
        }
        if (tag == Codec.NULL_TAG) {
            return null;
        }
        if (tag == Codec.GRAPH_TAG || tag == ListIndex.VALUE_TAG) {
            if (reader == null) {
                reader = new GraphReader(shared.catalog(), input);
            }
            return tag == Codec.GRAPH_TAG ? reader.read() : reader.readIndexed();
        }
        if (tag == Codec.FORMAT_ONE_GRAPH_TAG) {
            return shared.formatOne().read();
        }
        if (tag == Codec.LIST_TAG) {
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

    private void finishGraphs() {
        if (reader != null) {
            reader.finish();
            reader = null;
        }
        shared.finishFormatOne();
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
        shared.discardFormatOne();
        input.rethrowStreamFailure();
        return Failure.of(thrown).toException("deserialized");
    }
}
