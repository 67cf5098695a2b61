package dev.offload.internal.runtime.host;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.store.MemoryStore;
import dev.offload.internal.store.Store;
import dev.offload.internal.store.log.FrameCursor;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import dev.offload.internal.store.objects.NamedBlobs;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** A memory store that outlives the host, shows what is appended to it, and can lose what was not forced. */
final class SimulatedDisk implements Store {
    private final Store memory = new MemoryStore(Long.MAX_VALUE);
    private final BitSet lostFrames = new BitSet();
    private final SimulatedWorld world;
    private int frames;
    private int forcedFrames;
    private SimulatedFuse fuse;
    private Consumer<Entry> onAppended;

    SimulatedDisk(SimulatedWorld world) {
        this.world = world;
    }

    void attach(SimulatedFuse fuse, Consumer<Entry> onAppended) {
        this.fuse = fuse;
        this.onAppended = onAppended;
    }

    void loseTail() {
        int kept = Math.max(forcedFrames, frames - world.between(1, 12));
        world.markIf(kept < frames, SimulationBranch.JOURNAL_TAIL_LOST);
        world.trace("fault", "the journal loses " + (frames - kept) + " frames");
        lostFrames.set(kept, frames);
    }

    @Override
    public FrameCursor cursor() {
        FrameCursor all = memory.cursor();
        return new FrameCursor() {
            private int number;

            @Override
            public List<String> advance(Consumer<ByteBuffer> reader) {
                return all.advance(frame -> {
                    if (!lostFrames.get(number++)) {
                        reader.accept(frame);
                    }
                });
            }

            @Override
            public boolean isStale() {
                return number > 0 && lostFrames.get(number - 1);
            }
        };
    }

    @Override
    public boolean readBlob(BlobRef blob, Consumer<byte[]> chunks) {
        return memory.readBlob(blob, chunks);
    }

    @Override
    public NamedBlobs storedCopies() {
        return memory.storedCopies();
    }

    @Override
    public Journal openJournal() {
        return new WatchedJournal();
    }

    private final class WatchedJournal implements Journal {
        private final Journal journal = memory.openJournal();

        @Override
        public void append(byte[] frame, int length) {
            fuse.pass(SimulationBranch.CRASHED_BEFORE_APPEND);
            journal.append(frame, length);
            frames++;
            EntryReader.readFrame(ByteBuffer.wrap(frame, 0, length).order(ByteOrder.LITTLE_ENDIAN), onAppended);
            fuse.pass(SimulationBranch.CRASHED_AFTER_APPEND);
        }

        @Override
        public BlobRef putBlob(List<byte[]> chunks) {
            return journal.putBlob(chunks);
        }

        @Override
        public void discardBlob(BlobRef blob) {
            world.mark(SimulationBranch.SAVE_BLOB_DISCARDED);
            forcedFrames = frames;
            journal.discardBlob(blob);
        }

        @Override
        public void startSegment() {
            journal.startSegment();
        }

        @Override
        public void dropOlderSegments() {
            throw new UnsupportedOperationException("lost frames are known by their place in the whole journal");
        }

        @Override
        public void force() {}

        @Override
        public void close() {
            journal.close();
        }
    }
}
