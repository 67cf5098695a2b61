package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.MICROSECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.MILLISECOND;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.MemoryStorage;
import dev.offload.internal.store.log.FrameCursor;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The run's store, which outlives its hosts. A host dies at it, is held up by it, and may lose what it did not force. */
final class Disk implements JournalStorage {
    @SuppressWarnings("ArrayRecordComponent")
    private record Frame(byte[] bytes, List<Entry> entries) {}

    private final JournalStorage blobs = new MemoryStorage(Long.MAX_VALUE);
    private final List<Frame> frames = new ArrayList<>();
    private final World world;
    private int forcedFrames;
    private int droppedFrames;
    private Host host;
    private boolean lostTail;

    Disk(World world) {
        this.world = world;
    }

    void attach(Host host) {
        this.host = host;
    }

    /** Also those of dropped segments. They are the same objects each time. */
    Stream<Entry> entries() {
        return frames.stream().flatMap(frame -> frame.entries.stream());
    }

    boolean hasLostTail() {
        return lostTail;
    }

    /** As when the host's node loses power. */
    void loseTail() {
        int kept = Math.max(forcedFrames, frames.size() - world.between(1, 12));
        lostTail |= kept < frames.size();
        world.markIf(kept < frames.size(), Branch.JOURNAL_TAIL_LOST);
        world.trace("fault", "the journal loses " + (frames.size() - kept) + " frames");
        frames.subList(kept, frames.size()).clear();
    }

    @Override
    public FrameCursor cursor() {
        JournalStorage survivors = new MemoryStorage(Long.MAX_VALUE);
        try (Journal journal = survivors.openJournal()) {
            frames.stream().skip(droppedFrames).forEach(frame -> journal.append(frame.bytes, frame.bytes.length));
        }
        return survivors.cursor();
    }

    @Override
    public boolean readBlob(BlobRef blob, Consumer<byte[]> chunks) {
        return blobs.readBlob(blob, chunks);
    }

    @Override
    public Journal openJournal() {
        return new Writer();
    }

    private final class Writer implements Journal {
        private final Journal ofBlobs = blobs.openJournal();
        private int firstOfSegment = frames.size();

        @Override
        public void append(byte[] bytes, int length) {
            // Ranks and main run meanwhile, and so would see what the host has done ahead of its journal.
            if (!world.scheduler.isInTimer() && world.chance(0.15)) {
                world.scheduler.await(() -> false, world.nanosBetween(100 * MICROSECOND, 5 * MILLISECOND));
            }
            host.passFuse(Branch.HOST_DIED_BEFORE_APPEND);
            Frame frame = new Frame(Arrays.copyOf(bytes, length), new ArrayList<>());
            frames.add(frame);
            EntryReader.readFrame(ByteBuffer.wrap(frame.bytes).order(ByteOrder.LITTLE_ENDIAN), frame.entries::add);
            frame.entries.forEach(host::onAppend);
            host.passFuse(Branch.HOST_DIED_AFTER_APPEND);
        }

        @Override
        public BlobRef putBlob(List<byte[]> chunks) {
            host.passRareFuse(Branch.HOST_DIED_AT_A_BLOB);
            return ofBlobs.putBlob(chunks);
        }

        @Override
        public void discardBlob(BlobRef blob) {
            force();
            world.mark(Branch.SAVE_BLOB_DISCARDED);
            ofBlobs.discardBlob(blob);
        }

        @Override
        public void startSegment() {
            host.requireAlive();
            firstOfSegment = frames.size();
            ofBlobs.startSegment();
        }

        @Override
        public void dropOlderSegments() {
            force();
            droppedFrames = firstOfSegment;
            ofBlobs.dropOlderSegments();
        }

        @Override
        public void forceSoon(Path file) {
            // The values' files are real, and lose nothing in a simulated power cut.
        }

        @Override
        public void force() {
            host.requireAlive();
            forcedFrames = frames.size();
        }

        @Override
        public void close() {
            forcedFrames = host.isDead() ? forcedFrames : frames.size();
        }
    }
}
