package dev.offload.internal.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Finds the frames of a segment by their marker, as docs/internals/journal-format.md describes it. */
final class QueueFile {
    private static final int MARKER = 0x4C46_4FF7;
    private static final int LENGTH_AT = 12;
    private static final int HEADER_BYTES = 28;
    /** The file is sparse and far longer, but these journals are small. */
    private static final int SEARCHED_BYTES = 1 << 20;

    /** The offset of a frame's last byte, and its payload, one character a byte. */
    record Frame(int lastByte, String payload) {}

    private QueueFile() {}

    static List<Frame> frames(Path queue) throws IOException {
        ByteBuffer bytes;
        try (InputStream in = Files.newInputStream(queue)) {
            bytes = ByteBuffer.wrap(in.readNBytes(SEARCHED_BYTES)).order(ByteOrder.LITTLE_ENDIAN);
        }
        List<Frame> frames = new ArrayList<>();
        for (int at = 0; at + HEADER_BYTES <= bytes.limit(); at += Integer.BYTES) {
            if (bytes.getInt(at) == MARKER) {
                int length = bytes.getInt(at + LENGTH_AT);
                String payload = new String(bytes.array(), at + HEADER_BYTES, length, ISO_8859_1);
                frames.add(new Frame(at + HEADER_BYTES + length - 1, payload));
            }
        }
        return frames;
    }

    static Frame frameWith(Path queue, String text) throws IOException {
        return frames(queue).stream()
                .filter(frame -> frame.payload().contains(text))
                .reduce((call, result) -> result)
                .orElseThrow();
    }

    static void cutAfterLastFrame(Path queue) throws IOException {
        List<Frame> frames = frames(queue);
        cut(queue, frames.get(frames.size() - 1).lastByte() + 1);
    }

    static void cut(Path file, long length) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.setLength(length);
        }
    }

    static void flipByte(Path file, long offset) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(offset);
            int original = open.read();
            open.seek(offset);
            open.write(~original);
        }
    }
}
