package dev.offload.internal.store.log;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.OptionalLong;

/**
 * How many frames a segment should have, so that a lost tail is noticed. The count and its check share one mapped word,
 * which a kill cannot tear.
 */
final class FrameCount {
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int CHECK_BITS = 24;
    private static final long CHECK_MASK = (1L << CHECK_BITS) - 1;
    /** Makes a zeroed file fail its check. */
    private static final long CHECK_SEED = 0xA5C3E1;
    /** The kernel need not copy the word in one piece while a writer changes it. */
    private static final int READ_ATTEMPTS = 5;

    private final ByteBuffer mapped;

    FrameCount(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
        }
    }

    static void create(Path file) throws IOException {
        overwrite(file, 0);
    }

    /** In place and durably, for a file that is not mapped. */
    static void overwrite(Path file, long frames) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(encode(frames))
                    .array());
            out.getFD().sync();
        }
    }

    /** Empty if the file is missing or damaged. */
    static OptionalLong read(Path file) throws IOException {
        try {
            for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
                ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
                long word = bytes.remaining() == Long.BYTES ? bytes.getLong() : 0;
                if (word == encode(word >>> CHECK_BITS)) {
                    return OptionalLong.of(word >>> CHECK_BITS);
                }
            }
            return OptionalLong.empty();
        } catch (NoSuchFileException missing) {
            return OptionalLong.empty();
        }
    }

    void set(long frames) {
        WORD.setRelease(mapped, 0, encode(frames));
    }

    private static long encode(long frames) {
        return (frames << CHECK_BITS) | ((frames ^ (frames >>> CHECK_BITS) ^ CHECK_SEED) & CHECK_MASK);
    }
}
