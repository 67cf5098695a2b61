package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadException;
import dev.offload.Task;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.MemoryStorage;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.log.FrameCursor;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The host's loop goes on while a blob is being written, and nothing that rests on that blob does. */
class SlowDiskTest extends WithRuntime {
    /** Small enough for a message, while the two of a gang are too large for a record. */
    private static final int HALF = 50_000;

    private static final List<byte[]> HALVES = List.of(Work.noiseOf(1, HALF), Work.noiseOf(1, HALF));

    private final JournalStorage memory = new MemoryStorage(Long.MAX_VALUE);
    private final CompletableFuture<Boolean> writeBegun = new CompletableFuture<>();

    /** Blobs wait for it. */
    private final CompletableFuture<Boolean> diskHasRoom = new CompletableFuture<>();

    @TempDir
    Path folder;

    @Offload
    @Gang(2)
    static byte[] half() {
        return Work.noiseOf(1, HALF);
    }

    @Override
    @AfterEach
    void abandonRuntime() {
        diskHasRoom.complete(true);
        super.abandonRuntime();
    }

    @Test
    void aDeathIsHandledWhileABlobIsBeingWritten() {
        startWith("kill-rank at result-transfer of Work.pass attempt 1");
        Task<String> doomed = tasks.pass("doomed");
        Probe.awaitEvent("doomed");
        Task<List<byte[]>> large = large();
        writeBegun.join();

        Probe.open("doomed");

        assertThat(doomed.join()).isEqualTo("doomed");
        Probe.eventually()
                .until(() -> journal().stream()
                        .anyMatch(entry -> entry instanceof Entry.RankJoined joined && joined.replacement()));
        assertThat(journal())
                .hasAtLeastOneElementOfType(Entry.RankLost.class)
                .hasAtLeastOneElementOfType(Entry.Replayed.class);
        assertThat(large.isDone()).isFalse();
        diskHasRoom.complete(true);
        assertThat(large.join()).containsExactlyElementsOf(HALVES);
    }

    @Test
    void aResultIsNeitherJournalledNorUsedBeforeItsBlobIsWritten() {
        startWith();
        Task<List<byte[]>> large = large();
        Task<List<byte[]>> dependant = tasks.echo(large);
        writeBegun.join();

        assertThat(tasks.square(3).join()).isEqualTo(9);

        assertThat(journal()).filteredOn(Entry.Completed.class::isInstance).hasSize(1);
        assertThat(journal())
                .filteredOn(Entry.Dispatched.class::isInstance)
                .extracting("task")
                .doesNotContain(idOfCall(1));
        assertThat(large.isDone()).isFalse();
        diskHasRoom.complete(true);
        assertThat(dependant.join()).containsExactlyElementsOf(HALVES);
    }

    @Test
    void aCheckpointWaitsForTheBlobsOfTheSegmentThatItEnds() throws InterruptedException {
        startWith();
        Task<List<byte[]>> large = large();
        writeBegun.join();
        Thread checkpointing = new Thread(() -> runtime.checkpoint("state"));
        checkpointing.start();
        Probe.awaitBlockedIn(checkpointing, "ask");

        assertThat(tasks.square(3).join()).isEqualTo(9);

        assertThat(journal()).noneMatch(Entry.Checkpointed.class::isInstance);
        diskHasRoom.complete(true);
        checkpointing.join();
        assertThat(large.isDone()).isTrue();
        assertThat(journal())
                .hasAtLeastOneElementOfType(Entry.Checkpointed.class)
                .noneMatch(Entry.Completed.class::isInstance);
    }

    @Test
    void aFullDiskStopsTheRunWithItsName() {
        startWith();
        diskHasRoom.complete(false);

        assertThatThrownBy(large()::join).isInstanceOf(OffloadException.class).hasMessage("the disk of runs/a is full");
        assertThat(journal()).noneMatch(Entry.Completed.class::isInstance);
    }

    private void startWith(String... faults) {
        LaunchFolder launch = new LaunchFolder(folder);
        Stream.of(faults).forEach(fault -> launch.add(LaunchFolder.Fact.FAULT_PLAN, fault));
        new Launch(launch, Map.of(), new SlowStore()).installForThread();
        start(3);
    }

    private Task<List<byte[]>> large() {
        return SlowDiskTestTasks.on(runtime).half();
    }

    private List<Entry> journal() {
        List<Entry> entries = new ArrayList<>();
        memory.read(frame -> EntryReader.readFrame(frame, entries::add));
        return entries;
    }

    private long idOfCall(int index) {
        return journal().stream()
                .filter(Entry.Called.class::isInstance)
                .map(Entry.Called.class::cast)
                .toList()
                .get(index)
                .task();
    }

    private final class SlowStore implements JournalStorage {
        @Override
        public FrameCursor cursor() {
            return memory.cursor();
        }

        @Override
        public boolean readBlob(BlobRef blob, Consumer<byte[]> chunks) {
            return memory.readBlob(blob, chunks);
        }

        @Override
        public Journal openJournal() {
            Journal journal = memory.openJournal();
            InvocationHandler slowBlobs = (proxy, method, arguments) -> {
                if (method.getName().equals("putBlob")) {
                    writeBegun.complete(true);
                    if (!diskHasRoom.join()) {
                        throw new JournalException("the disk of runs/a is full");
                    }
                }
                return method.invoke(journal, arguments);
            };
            return (Journal)
                    Proxy.newProxyInstance(Journal.class.getClassLoader(), new Class<?>[] {Journal.class}, slowBlobs);
        }
    }
}
