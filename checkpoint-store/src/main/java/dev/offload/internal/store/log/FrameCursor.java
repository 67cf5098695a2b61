package dev.offload.internal.store.log;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Reads a journal's frames in order, and remembers how far it came. For one thread at a time. It holds no open file. */
public interface FrameCursor {
    /**
     * Hands over every intact frame that it has not handed over before, oldest first. The buffer is little-endian,
     * heap-backed, and valid during the call. Safe while another process writes: a frame in flight is not damage.
     *
     * @return one phrase for each damage found so far, also by earlier calls
     */
    List<String> advance(Consumer<ByteBuffer> frames);

    /**
     * Whether the journal no longer has the last frame that was handed over: its segment was dropped, or the journal was
     * cut short or replaced. What the journal has now does not continue those frames, and needs a new cursor.
     */
    boolean isStale();
}
