package dev.offload.internal.store.log;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** Finds the intact frames in a queue file by plain reads, because Chronicle's reader stops in silence at damage. */
final class FrameScanner implements Closeable {
    private static final int WINDOW_BYTES = 2 * Journal.MAX_FRAME_BYTES;

    private final Path path;
    private final RandomAccessFile file;
    /** Fixed at the start, so that a scan ends however fast a writer appends. */
    private final long fileBytes;

    private final ByteBuffer window =
            ByteBuffer.allocate(WINDOW_BYTES).order(ByteOrder.LITTLE_ENDIAN).limit(0);
    private long windowOffset;
    private long searchOffset;
    private long frameEndOffset;
    private long previousEndOffset;
    private int frameAt;

    /** Starts at 0, or at the start or end of a frame. */
    FrameScanner(Path path, long fromOffset) throws IOException {
        windowOffset = fromOffset;
        frameEndOffset = fromOffset;
        this.path = path;
        file = new RandomAccessFile(path.toFile(), "r");
        fileBytes = file.length();
    }

    /** Moves to the next intact frame, or returns false if there is none. */
    boolean next() throws IOException {
        previousEndOffset = frameEndOffset;
        for (searchOffset = frameEndOffset; load(Frame.HEADER_BYTES); searchOffset += Frame.ALIGNMENT) {
            if (Frame.startsAt(window, searchAt(), searchOffset)) {
                int frameBytes = Frame.HEADER_BYTES + Frame.length(window, searchAt());
                if (load(frameBytes) && Frame.passesCrc(window, searchAt())) {
                    frameAt = searchAt();
                    frameEndOffset = (searchOffset + frameBytes + Frame.ALIGNMENT - 1) & -Frame.ALIGNMENT;
                    Manifest.refuseNewerFormat(Frame.format(window, frameAt), path);
                    return true;
                }
            }
        }
        return false;
    }

    /** Repeats the last {@link #next} on freshly read bytes. */
    boolean retry() throws IOException {
        frameEndOffset = previousEndOffset;
        windowOffset = previousEndOffset;
        window.limit(0);
        return next();
    }

    long startOffset() {
        return searchOffset;
    }

    int crc() {
        return Frame.crc(window, frameAt);
    }

    long endOffset() {
        return frameEndOffset;
    }

    long sequence() {
        return Frame.sequence(window, frameAt);
    }

    ByteBuffer payload() {
        return Frame.payload(window, frameAt);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private int searchAt() {
        return (int) (searchOffset - windowOffset);
    }

    /** Brings so many bytes from the search offset into the window, or returns false if the file ends before that. */
    private boolean load(int bytes) throws IOException {
        if (searchOffset + bytes > fileBytes) {
            return false;
        }
        if (searchAt() + bytes > window.limit()) {
            windowOffset = searchOffset;
            window.limit((int) Math.min(WINDOW_BYTES, fileBytes - windowOffset));
            file.seek(windowOffset);
            file.readFully(window.array(), 0, window.limit());
        }
        return true;
    }
}
