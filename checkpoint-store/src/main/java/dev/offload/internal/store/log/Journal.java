package dev.offload.internal.store.log;

import dev.offload.internal.store.objects.BlobRef;
import java.nio.file.Path;
import java.util.List;

/** The writing end of a {@code JournalStorage}. It has one owner thread, which need not be the one that opened it. */
public interface Journal extends AutoCloseable {
    int MAX_FRAME_BYTES = 1 << 20;

    /** Adds the first {@code length} bytes as a frame, which survives SIGKILL of the process once this returns. */
    void append(byte[] frame, int length);

    /** Copies the chunks, which may total over 2 GiB, into a blob that lives as long as the current segment. */
    BlobRef putBlob(List<byte[]> chunks);

    /** Deletes a blob, but only after everything appended so far has been forced to disk. */
    void discardBlob(BlobRef blob);

    /** Sends later frames and blobs to a fresh segment. */
    void startSegment();

    /** Forces the current segment, then deletes all older ones and their blobs. A crash midway leaves no damage. */
    void dropOlderSegments();

    /** Has the next force begin with this file and its folder, as it does with a blob. Any thread may call this. */
    void forceSoon(Path file);

    /** Forces all that was appended to disk. Any thread may call this. */
    void force();

    /** Forces everything to disk. */
    @Override
    void close();
}
