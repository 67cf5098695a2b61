package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.intact;
import static dev.offload.internal.store.log.Frames.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.MemoryStorage;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.index.KeyIndex;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The programs that {@link ChildProcessTest} runs in JVMs of their own. Each takes a folder. */
final class ChildPrograms {
    private ChildPrograms() {}

    /** Goes on from the last frame until it is killed, and prints how far it has come. */
    static final class AppendForever {
        public static void main(String[] args) {
            JournalStorage store = new FolderStorage(Path.of(args[0]));
            int batch = Integer.parseInt(args[1]);
            boolean drop = Boolean.parseBoolean(args[2]);
            List<Integer> numbers = read(store).numbers();
            Journal journal = store.openJournal();
            for (int next = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1) + 1;
                    !System.out.checkError();
                    next += batch) {
                append(journal, next, next + batch);
                System.out.println(next + batch);
                if (drop) {
                    journal.dropOlderSegments();
                    journal.startSegment();
                }
            }
        }
    }

    /** Leaves its journal open, which must not keep the JVM alive. */
    static final class AppendAndReturn {
        public static void main(String[] args) {
            append(new FolderStorage(Path.of(args[0])).openJournal(), 0, 10);
        }
    }

    static final class WithoutJvmFlags {
        public static void main(String[] args) {
            JournalStorage store = new FolderStorage(Path.of(args[0]));
            assertThat(read(store)).isEqualTo(intact(0, 10));
            assertThatThrownBy(store::openJournal)
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining("--add-opens");

            append(new MemoryStorage(1000).openJournal(), 0, 10);
            try (KeyIndex index = new KeyIndex(Path.of(args[0]), 1)) {
                index.put(0, 1, 2);
            }
        }
    }

    /** Expects the folder to be a disk of 64 MiB. */
    static final class FillTheDisk {
        public static void main(String[] args) throws IOException {
            Path disk = Path.of(args[0]);
            Layout layout = new Layout(disk.resolve("journal"));
            JournalStorage store = new FolderStorage(layout.folder());
            AtomicInteger frames = new AtomicInteger();

            try (KeyIndex index = new KeyIndex(disk, 1)) {
                assertFillsUp(() -> index.put(frames.getAndIncrement(), 1, 2));
            }
            frames.set(0);
            try (Journal journal = store.openJournal()) {
                Runnable appendOne = () -> {
                    append(journal, frames.get(), frames.get() + 1);
                    frames.incrementAndGet();
                };
                assertDiskIsFull(() -> journal.putBlob(Collections.nCopies(70, new byte[1 << 20])));
                assertThat(layout.blob(1, 0)).doesNotExist();

                // Another program takes the last byte, between two of the journal's checks.
                appendOne.run();
                Path ballast = disk.resolve("ballast");
                fill(ballast);
                assertFillsUp(appendOne);
                assertDiskIsFull(journal::startSegment);
                assertDiskIsFull(store::openJournal);
                assertThat(read(store)).isEqualTo(intact(0, frames.get()));
                Files.delete(ballast);

                Files.write(ballast, new byte[10 << 20]);
                assertFillsUp(appendOne);
                assertThat(frames).hasValueGreaterThan(300_000);
                Files.delete(ballast);
            }
            try (Journal journal = store.openJournal()) {
                append(journal, frames.get(), frames.get() + 10);
            }
            assertThat(read(store)).isEqualTo(intact(0, frames.get() + 10));
        }

        private static void fill(Path file) throws IOException {
            try (OutputStream out = Files.newOutputStream(file)) {
                assertThatThrownBy(() -> out.write(new byte[65 << 20])).isInstanceOf(IOException.class);
            }
        }

        private static void assertFillsUp(Runnable write) {
            assertDiskIsFull(() -> {
                for (int writes = 0; writes < 10_000_000; writes++) {
                    write.run();
                }
            });
        }

        private static void assertDiskIsFull(ThrowingCallable write) {
            assertThatThrownBy(write)
                    .isInstanceOf(JournalException.class)
                    .hasMessageContainingAll("disk is full", "resumed");
        }
    }
}
