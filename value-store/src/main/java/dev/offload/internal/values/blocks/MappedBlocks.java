package dev.offload.internal.values.blocks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A process's lasting mapping of all the store's memory, so that a block which is used again costs no page fault. */
public final class MappedBlocks {
    public static final int WINDOW_BLOCKS = 1 << 14;

    private final ByteBuffer[] windows;

    @SuppressWarnings("UnusedVariable") // It keeps the compiler from dropping the reads.
    private int touched;

    public MappedBlocks(Path file, int blocks, boolean writable) throws IOException {
        windows = new ByteBuffer[(blocks + WINDOW_BLOCKS - 1) / WINDOW_BLOCKS];
        for (int i = 0; i < windows.length; i++) {
            int first = i * WINDOW_BLOCKS;
            windows[i] = map(file, first, Math.min(WINDOW_BLOCKS, blocks - first), writable);
        }
    }

    /** They must lie in one window. */
    public ByteBuffer slice(int first, int count) {
        return windows[first / WINDOW_BLOCKS].slice(first % WINDOW_BLOCKS * Blocks.BYTES, count * Blocks.BYTES);
    }

    /** Before a write: the kernel maps 16 pages for a read that faults, and only one for a write. */
    public void touch(int block) {
        ByteBuffer window = windows[block / WINDOW_BLOCKS];
        int at = block % WINDOW_BLOCKS * Blocks.BYTES;
        touched = window.get(at) + window.get(at + Blocks.BYTES - 1);
    }

    private static ByteBuffer map(Path file, int first, int count, boolean writable) throws IOException {
        FileChannel.MapMode mode = writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY;
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                    return channel.map(mode, Blocks.bytesOf(first), Blocks.bytesOf(count));
                } catch (ClosedByInterruptException again) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
