package dev.offload.internal.run.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.files.FileReplacement;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.objects.BlobRef;
import dev.offload.internal.store.objects.ValueFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A host that stays alive through a takeover, with its files open. */
class TakeoverTest {
    @TempDir
    Path temp;

    private Path run;
    private Epochs epochs;
    private RunFolder held;

    @BeforeEach
    void holdTheFolder() throws IOException {
        run = temp.resolve("run");
        epochs = new Epochs(run);
        held = RunFolder.open(run);
        held.setClassPathDigest("digest");
        Files.createDirectory(epochs.folder());
    }

    @AfterEach
    void releaseTheFolder() {
        held.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatTheOldHostWritesAndDeletesLaterIsNotSeen(boolean shared) throws IOException {
        FolderStorage old = new FolderStorage(RunFolder.journalOf(run), shared ? temp : null);
        ValueFolder values = ValueFolder.ofJournal(RunFolder.journalOf(run));
        values.create();
        Files.writeString(values.fileOf(7), "value");
        String snapshot = "0".repeat(32);
        old.snapshots().put(snapshot, List.of(new byte[] {5}));
        try (Journal journal = old.openJournal()) {
            append(journal, 1);
            BlobRef blob = journal.putBlob(List.of(new byte[] {9}));
            journal.force();

            assertThat(new Takeover(epochs, 0).attempt(() -> true)).isTrue();
            append(journal, 2);
            journal.force();
            current().salvage();
            journal.startSegment();
            journal.dropOlderSegments();
            values.delete(7);
            Files.writeString(values.fileOf(8), "late");
            old.snapshots().delete(snapshot);

            assertThat(frames()).containsExactly(1);
            assertThat(current().readBlob(blob, chunk -> {})).isTrue();
            assertThat(current().snapshots().read(snapshot, chunk -> {})).isTrue();
            assertThat(ValueFolder.ofJournal(RunFolder.journalOf(epochs.currentFolder()))
                            .list())
                    .containsExactly(7L);
        }
        // The old lock is still held.
        try (RunFolder next = RunFolder.open(epochs.currentFolder())) {
            assertThat(next.classPathDigest()).contains("digest");
        }
    }

    @Test
    void ofTwoStandbysTheOneThatIsOvertakenLoses() throws IOException {
        assertThat(new Takeover(epochs, 0).attempt(() -> new Takeover(epochs, 0).attempt(() -> true)))
                .isFalse();
        assertThat(epochs.folder().toFile().list()).containsExactly("epoch-1");

        assertThat(new Takeover(epochs, 1).attempt(() -> true)).isTrue();
        EarlierEpochs.retireBefore(epochs, 2);
        assertThat(new Takeover(epochs, 0).attempt(() -> true))
                .as("one that has slept through two takeovers")
                .isFalse();
    }

    @Test
    void aStandbyThatIsPausedBeforeItsLastStepLosesToARunThatHasComeBack() throws IOException {
        assertThat(new Takeover(epochs, 0).attempt(() -> {
                    Takeover.cancelAll(epochs, 0);
                    return true;
                }))
                .isFalse();
        assertThat(new Takeover(epochs, 0).attempt(() -> false)).isFalse();
        assertThat(epochs.folder()).isEmptyDirectory();
    }

    @Test
    void theHolderOfAnEarlierEpochCancelsNothing() throws IOException {
        assertThat(new Takeover(epochs, 0).attempt(() -> true)).isTrue();
        assertThat(new Takeover(epochs, 1).attempt(() -> {
                    Takeover.cancelAll(epochs, 0);
                    return true;
                }))
                .isTrue();
    }

    @Test
    void aHostThatIsPausedWhileItPlacesAnOutputCannotReachItAfterwards() throws IOException {
        Path attempt = Files.createDirectories(held.live().resolve("rank/attempt-1"));
        Path file = Files.writeString(temp.resolve("file"), "new");
        Path linked = Files.writeString(temp.resolve("linked"), "new");
        Files.createLink(temp.resolve("second-name"), linked);
        Path folder = Files.createDirectory(temp.resolve("folder"));
        Files.writeString(folder.resolve("part"), "new");
        Map<Path, Path> ways = new HashMap<>();
        for (Path target : List.of(file, linked, folder)) {
            ways.put(target, FileReplacement.through(attempt, target));
            assertThat(Files.isSameFile(ways.get(target), target)).isTrue();
        }

        assertThat(new Takeover(epochs, 0).attempt(() -> true)).isTrue();
        EarlierEpochs.retireBefore(epochs, 1);

        // Sources that are still there, so that only the way to the target can stop it.
        Path source = Files.writeString(temp.resolve("source"), "old");
        Path sourceFolder = Files.createDirectory(temp.resolve("source-folder"));
        assertThatIOException().isThrownBy(() -> Files.createDirectories(attempt));
        assertThatIOException().isThrownBy(() -> FileReplacement.replace(ways.get(file), source));
        assertThatIOException().isThrownBy(() -> FileReplacement.replace(ways.get(linked), source));
        assertThatIOException().isThrownBy(() -> FileReplacement.replaceFolder(ways.get(folder), sourceFolder));
        assertThat(List.of(file, linked, folder.resolve("part")))
                .allSatisfy(kept -> assertThat(kept).hasContent("new"));
    }

    @Test
    void theUsersFilesStayWhereTheyAreAndToolsKnowAllOthers() throws IOException {
        try (RunFolder later = RunFolder.open(run.resolve("runtime-2"))) {
            later.setClassPathDigest("digest");
        }
        Path result = Files.writeString(run.resolve("result.txt"), "mine");
        Files.writeString(held.logs().resolve("rank-0.0.log"), "log");
        Path lease = Files.createFile(RunFolder.journalOf(run).resolve(StoreProcesses.LEASE_PREFIX + "a1"));

        assertThat(new Takeover(epochs, 0).attempt(() -> true)).isTrue();
        EarlierEpochs.retireBefore(epochs, 1);

        assertThat(lease).doesNotExist();
        assertThat(RunFolder.journalOf(epochs.currentFolder())).isEmptyDirectory();
        assertThat(RunFolder.logsOf(epochs.currentFolder()).resolve("rank-0.0.log"))
                .hasContent("log");
        for (OwnFiles.Item file : RunTree.at(run).ownFiles()) {
            Files.delete(file.path());
        }
        assertThat(Disk.entriesBelow(run)).containsExactly(result);
    }

    private FolderStorage current() {
        return new FolderStorage(RunFolder.journalOf(epochs.currentFolder()));
    }

    private List<Integer> frames() {
        List<Integer> frames = new ArrayList<>();
        assertThat(current().read(frame -> frames.add((int) frame.get())))
                .as("damage")
                .isEmpty();
        return frames;
    }

    private static void append(Journal journal, int content) {
        journal.append(new byte[] {(byte) content}, 1);
    }
}
