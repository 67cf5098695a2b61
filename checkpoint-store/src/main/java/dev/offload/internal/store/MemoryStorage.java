package dev.offload.internal.store;

import dev.offload.internal.store.log.Frame;
import dev.offload.internal.store.log.FrameCursor;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A thread-safe store on the heap. Past its capacity it forgets the oldest frames and blobs. */
public final class MemoryStorage implements JournalStorage {
    private static final int MAX_PAGE_BYTES = 64 << 10;
    /** A page is forgotten as a whole, so it must be a small part of the capacity. */
    private static final int MIN_PAGES = 16;
    /** Roughly what the objects around a blob take, so that tiny blobs are bounded too. */
    private static final int BLOB_OVERHEAD_BYTES = 200;

    private sealed interface Entry {
        int segment();

        long heapBytes();
    }

    /** Frames, each after its length. Packing them spares the collector millions of small arrays. */
    private record Page(int segment, ByteBuffer frames) implements Entry {
        @Override
        public long heapBytes() {
            return frames.capacity();
        }
    }

    private record Blob(int segment, BlobRef ref, List<byte[]> chunks) implements Entry {
        @Override
        public long heapBytes() {
            return ref.length() + BLOB_OVERHEAD_BYTES;
        }
    }

    private final long capacityBytes;
    private final int pageBytes;
    private final Map<Long, Entry> oldestFirst = new LinkedHashMap<>();
    private @Nullable Page openPage;
    private long openPageNumber;
    private long usedBytes;
    private long nextNumber;
    private int segment;
    private int firstSegment;
    private int lastSegmentWithLoss = -1;

    public MemoryStorage(long capacityBytes) {
        if (capacityBytes < 0) {
            throw new IllegalArgumentException("The capacity must not be negative, but is " + capacityBytes);
        }
        this.capacityBytes = capacityBytes;
        pageBytes = (int) Math.min(MAX_PAGE_BYTES, capacityBytes / MIN_PAGES);
    }

    @Override
    public FrameCursor cursor() {
        return new MemoryCursor();
    }

    @Override
    public boolean readBlob(BlobRef blob, Consumer<byte[]> chunks) {
        Blob found = find(blob);
        if (found != null) {
            found.chunks().forEach(chunk -> chunks.accept(chunk.clone()));
        }
        return found != null;
    }

    @Override
    public Journal openJournal() {
        Journal journal = new MemoryJournal();
        journal.startSegment();
        return journal;
    }

    private static void unpack(ByteBuffer page, Consumer<ByteBuffer> frames) {
        while (page.hasRemaining()) {
            byte[] frame = new byte[page.getInt()];
            page.get(frame);
            frames.accept(ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN));
        }
    }

    private synchronized @Nullable Blob find(BlobRef ref) {
        return oldestFirst.get(ref.number()) instanceof Blob blob && blob.ref().equals(ref) ? blob : null;
    }

    private synchronized void addFrame(byte[] frame, int length) {
        int packedBytes = Integer.BYTES + length;
        Page page = openPage;
        if (page == null || page.frames().remaining() < packedBytes) {
            page = new Page(segment, ByteBuffer.allocate(Math.max(pageBytes, packedBytes)));
            openPage = page;
            openPageNumber = nextNumber++;
            add(openPageNumber, page);
        }
        page.frames().putInt(length).put(frame, 0, length);
    }

    private synchronized BlobRef addBlob(List<byte[]> chunks, long length, int crc) {
        Blob blob = new Blob(segment, new BlobRef(segment, nextNumber++, length, crc), chunks);
        // One that can never fit is forgotten alone, and does not take everything else with it.
        if (blob.heapBytes() <= capacityBytes) {
            add(blob.ref().number(), blob);
        }
        return blob.ref();
    }

    private void add(long number, Entry entry) {
        oldestFirst.put(number, entry);
        usedBytes += entry.heapBytes();
        while (usedBytes > capacityBytes) {
            remove(oldestFirst.keySet().iterator().next());
        }
    }

    private synchronized void remove(long number) {
        Entry entry = oldestFirst.remove(number);
        if (entry != null) {
            usedBytes -= entry.heapBytes();
        }
        if (entry instanceof Page page) {
            lastSegmentWithLoss = page.segment();
            if (number == openPageNumber) {
                openPage = null;
            }
        }
    }

    private final class MemoryCursor implements FrameCursor {
        /** The page of the last frame that was handed over, or -1. */
        private long pageNumber = -1;

        private int pageEnd;

        @Override
        public List<String> advance(Consumer<ByteBuffer> frames) {
            List<ByteBuffer> unread = new ArrayList<>();
            boolean forgotFrames;
            synchronized (MemoryStorage.this) {
                oldestFirst.forEach((number, entry) -> {
                    if (number >= pageNumber && entry instanceof Page page) {
                        unread.add(page.frames().duplicate().flip().position(number == pageNumber ? pageEnd : 0));
                        pageNumber = number;
                        pageEnd = page.frames().position();
                    }
                });
                forgotFrames = lastSegmentWithLoss >= firstSegment;
            }
            unread.forEach(page -> unpack(page, frames));
            return forgotFrames
                    ? List.of("the journal in memory outgrew " + capacityBytes + " bytes and forgot its oldest frames")
                    : List.of();
        }

        @Override
        public boolean isStale() {
            synchronized (MemoryStorage.this) {
                return pageNumber >= 0 && !oldestFirst.containsKey(pageNumber);
            }
        }
    }

    private final class MemoryJournal implements Journal {
        @Override
        public void append(byte[] frame, int length) {
            Frame.checkLength(frame, length);
            addFrame(frame, length);
        }

        @Override
        public BlobRef putBlob(List<byte[]> chunks) {
            List<byte[]> copies = new ArrayList<>();
            CRC32C crc = new CRC32C();
            long length = 0;
            for (byte[] chunk : chunks) {
                for (long at = 0; at < chunk.length; at += BlobRef.MAX_CHUNK_BYTES) {
                    long end = Math.min(chunk.length, at + BlobRef.MAX_CHUNK_BYTES);
                    copies.add(Arrays.copyOfRange(chunk, (int) at, (int) end));
                }
                crc.update(chunk);
                length += chunk.length;
            }
            return addBlob(copies, length, (int) crc.getValue());
        }

        @Override
        public void discardBlob(BlobRef blob) {
            if (find(blob) != null) {
                remove(blob.number());
            }
        }

        @Override
        public void startSegment() {
            synchronized (MemoryStorage.this) {
                segment++;
                openPage = null;
            }
        }

        @Override
        public void dropOlderSegments() {
            synchronized (MemoryStorage.this) {
                firstSegment = segment;
                oldestFirst.entrySet().stream()
                        .filter(entry -> entry.getValue().segment() < segment)
                        .map(Map.Entry::getKey)
                        .toList()
                        .forEach(MemoryStorage.this::remove);
            }
        }

        @Override
        public void forceSoon(Path file) {
            // No later host reads the file.
        }

        @Override
        public void force() {
            // Memory needs none.
        }

        @Override
        public void close() {
            // Memory needs no forcing, and the store stays readable.
        }
    }
}
