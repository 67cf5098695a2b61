package dev.offload.internal.store;

import dev.offload.internal.store.log.FrameCursor;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Frames in the order of their writing, and blobs for what is too large for a frame. */
public interface JournalStorage {
    /** A cursor before the first frame. */
    FrameCursor cursor();

    /** Reads all frames once, as {@link FrameCursor#advance} does. */
    default List<String> read(Consumer<ByteBuffer> frames) {
        return cursor().advance(frames);
    }

    /**
     * Streams a blob in chunks of at most 256 KiB, each a fresh array of the exact size. Any thread may call this.
     *
     * @return false if the blob is missing, cut or fails its CRC; the chunks handed over are then worthless
     */
    boolean readBlob(BlobRef blob, Consumer<byte[]> chunks);

    /** Starts a fresh segment. The caller sees to it that a store has one open journal at a time. */
    Journal openJournal();
}
