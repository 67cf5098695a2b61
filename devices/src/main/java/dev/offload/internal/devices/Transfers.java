package dev.offload.internal.devices;

import dev.offload.internal.devices.backend.Backend;
import dev.offload.internal.devices.backend.Backend.Pinned;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves data in chunks through pairs of pinned buffers: the caller works on one while the device copies the other. */
final class Transfers {
    /** Large enough to hide the cost of a call, and a multiple of every element's size. */
    static final int CHUNK_BYTES = 2 << 20;

    private final Backend backend;

    /** Grows only when a source or a sink starts a transfer of its own. */
    private final Deque<Pair> idle = new ArrayDeque<>();

    Transfers(Backend backend) {
        this.backend = backend;
        // Pinned now, so that an eviction needs no memory when there is none.
        idle.push(pinPair());
    }

    /** Returns with the last chunks in flight, since the queue puts later work behind them. */
    void fill(Buffer target, Consumer<ByteBuffer> source) {
        target.memory();
        Pair pair = take();
        try {
            for (long offset = 0; offset < target.bytes(); offset += CHUNK_BYTES) {
                Pinned pinned = pair.next();
                int bytes = chunkBytes(target, offset);
                ByteBuffer chunk = view(pinned, bytes);
                source.accept(chunk);
                if (chunk.position() != bytes) {
                    throw new IllegalStateException("the source of " + target + " gave " + chunk.position()
                            + " of a chunk's " + bytes + " bytes");
                }
                pinned.startUpload(target.memory(), offset, bytes);
            }
        } finally {
            idle.push(pair);
        }
    }

    void drain(Buffer source, Consumer<ByteBuffer> sink) {
        source.memory();
        Pair pair = take();
        try {
            Pinned arriving = startDownload(pair, source, 0);
            for (long offset = 0; arriving != null; offset += CHUNK_BYTES) {
                Pinned current = arriving;
                arriving = startDownload(pair, source, offset + CHUNK_BYTES);
                current.await();
                sink.accept(view(current, chunkBytes(source, offset)));
            }
        } finally {
            idle.push(pair);
        }
    }

    void close() {
        for (Pair pair : idle) {
            pair.first.close();
            pair.second.close();
        }
        idle.clear();
    }

    private static @Nullable Pinned startDownload(Pair pair, Buffer source, long offset) {
        if (offset >= source.bytes()) {
            return null;
        }
        Pinned pinned = pair.next();
        pinned.startDownload(source.memory(), offset, chunkBytes(source, offset));
        return pinned;
    }

    private static int chunkBytes(Buffer buffer, long offset) {
        return (int) Math.min(CHUNK_BYTES, buffer.bytes() - offset);
    }

    private static ByteBuffer view(Pinned pinned, int bytes) {
        return pinned.buffer().slice(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    private Pair take() {
        return idle.isEmpty() ? pinPair() : idle.pop();
    }

    private Pair pinPair() {
        Pinned first = backend.pin(CHUNK_BYTES);
        try {
            return new Pair(first, backend.pin(CHUNK_BYTES));
        } catch (RuntimeException e) {
            first.close();
            throw e;
        }
    }

    private static final class Pair {
        private final Pinned first;
        private final Pinned second;
        private boolean firstIsNext;

        Pair(Pinned first, Pinned second) {
            this.first = first;
            this.second = second;
        }

        /** Returns the buffer that was used longer ago, once its copy is done. */
        Pinned next() {
            firstIsNext = !firstIsNext;
            Pinned pinned = firstIsNext ? first : second;
            pinned.await();
            return pinned;
        }
    }
}
