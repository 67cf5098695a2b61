package dev.offload.internal.runtime.codec;

import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.ResidentNames;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.formatone.Graph;
import dev.offload.internal.runtime.codec.graph.Catalog;
import org.jspecify.annotations.Nullable;

/** What the two halves of a {@link Codec} share. */
final class CodecState {
    final ChunkOutput output = new ChunkOutput();
    final StreamInput input = new StreamInput();

    private final ClassLoader loader;
    private final @Nullable ResidentNames residents;
    // Made on first use, because they would slow the start of ranks that never need them.
    private @Nullable Catalog catalog;
    private @Nullable Graph formatOne;

    CodecState(ClassLoader loader, @Nullable ResidentNames residents) {
        this.loader = loader;
        this.residents = residents;
    }

    Catalog catalog() {
        if (catalog == null) {
            catalog = new Catalog(loader, residents);
        }
        return catalog;
    }

    Graph formatOne() {
        if (formatOne == null) {
            formatOne = new Graph(loader, output, input, residents);
        }
        return formatOne;
    }

    void finishFormatOne() {
        if (formatOne != null) {
            formatOne.finish();
        }
    }

    /** After a failure, its state is unknown. */
    void discardFormatOne() {
        formatOne = null;
    }
}
