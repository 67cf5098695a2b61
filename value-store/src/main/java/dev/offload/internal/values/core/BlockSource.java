package dev.offload.internal.values.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A range of a value, as it comes from another store or from a file. */
public interface BlockSource extends AutoCloseable {
    /** Those that its blocks must have; or null if {@link #fill} itself throws before damaged bytes are complete. */
    int @Nullable [] crcs();

    /** Fills the buffer with the next block. */
    void fill(ByteBuffer block) throws IOException;

    @Override
    void close();
}
