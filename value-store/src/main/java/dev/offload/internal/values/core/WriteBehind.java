package dev.offload.internal.values.core;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.BlockReader;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.PlainFile;
import dev.offload.internal.values.table.Pin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.atomic.AtomicLong;

/** Copies values to files, each of which gets its name only once it is whole and, if it is forced, on disk. */
final class WriteBehind {
    private final Store store;
    private final StoreParts parts;
    private final AtomicLong drafts = new AtomicLong();

    WriteBehind(Store store, StoreParts parts) {
        this.store = store;
        this.parts = parts;
    }

    void write(ValueRef value, Path target, boolean force) {
        Path draft = target.resolveSibling(target.getFileName() + "."
                + Long.toHexString(parts.address().id()) + "-" + drafts.incrementAndGet() + ".new");
        try {
            try (PlainFile file = PlainFile.create(draft)) {
                try (Pin pin = store.fetcher.pin(value, BlockRange.allOf(value), Sources.NONE)) {
                    copy(value, pin, file);
                }
                if (force) {
                    file.force();
                }
            }
            store.life.check();
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            if (force) {
                forceFolderOf(target);
            }
            store.reports.writtenBehindBytes.addAndGet(value.length());
            store.reports.onUsageChanged();
        } catch (IOException e) {
            throw new ValueException(
                    ValueException.Kind.DISK,
                    target + " cannot be written on " + parts.address().node() + " ("
                            + PlainFile.reasonOf(e).replace("No space left on device", "the disk is full")
                            + "). Make room there.",
                    e);
        } finally {
            // A store that was killed leaves it, as a process would.
            if (!store.life.hasEnded()) {
                draft.toFile().delete();
            }
        }
    }

    private void copy(ValueRef value, Pin pin, PlainFile file) throws IOException {
        int[] crcs = pin.crcs();
        try (BlockReader reader = new BlockReader(parts.files(), pin.extents(), pin.bytes())) {
            for (int i = 0; i < crcs.length; i++) {
                store.life.pass(StoreStep.WRITE_BEHIND, i, crcs.length);
                ByteBuffer block = reader.next();
                if (Blocks.crcOf(block) != crcs[i]) {
                    store.table.free(value.id());
                    throw new ValueException(
                            ValueException.Kind.VALUE_LOST, value + " is damaged in " + parts.address());
                }
                file.write(block, Blocks.bytesOf(i));
            }
        }
        file.write(ValueFile.trailerOf(value, crcs), value.length());
    }

    private static void forceFolderOf(Path file) {
        try (PlainFile folder =
                PlainFile.open(requireNonNull(file.toAbsolutePath().getParent()), StandardOpenOption.READ)) {
            folder.force();
        } catch (IOException unsupported) {
            // Some file systems cannot. Should the name be lost in a power cut, the value counts as lost.
        }
    }
}
