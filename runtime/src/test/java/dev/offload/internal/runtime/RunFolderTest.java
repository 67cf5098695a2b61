package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.OffloadException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunFolderTest extends WithRunFolder {
    @Test
    void aFinishedRunSaysSo() throws Exception {
        assertThat(run(squares(2)).notices()).isEmpty();

        Start again = run(squares(2));

        assertThat(again.ran()).isEmpty();
        assertThat(again.notices()).singleElement(STRING).contains("has finished before", "--fresh");
    }

    @Test
    void aFinishedRunThatWasTakenFurtherIsUnfinished() throws Exception {
        run(squares(1));
        runAndCrash(squares(2));

        assertThat(run(squares(2)).notices()).containsExactly("offload: resuming from the journal");
    }

    @Test
    void freshDiscardsTheRunButNotTheUsersFiles() throws Exception {
        run(squares(1));
        Path notes = Files.writeString(dir.resolve("notes.txt"), "mine");

        Start fresh = run(settings().fresh(true), squares(1));

        assertThat(fresh.ran()).containsExactly("square 0");
        assertThat(fresh.notices()).isEmpty();
        assertThat(notes).hasContent("mine");
    }

    @Test
    void aSecondHostIsRefusedAndDisturbsNothing() throws Exception {
        Path alias = Files.createSymbolicLink(temp.resolve("alias"), dir);
        run((runtime, tasks) -> {
            tasks.square(0).join();
            assertThatThrownBy(settings().dir(alias).fresh(true)::start)
                    .isInstanceOf(OffloadException.class)
                    .hasMessageContaining("another host is running in " + alias);
            tasks.square(1).join();
        });

        assertThat(run(squares(2)).ran()).isEmpty();
    }

    @Test
    void theFolderIsPrivateAndKeepsNothingTemporary() throws Exception {
        run(squares(1));

        assertThat(modeOf(dir)).isEqualTo("rwx------");
        assertThat(dir.toFile().list()).containsExactlyInAnyOrder("class-path", "journal", "logs", "run.lock");
    }

    @Test
    void aFolderThatHoldsOtherFilesKeepsItsModeAndGetsAPrivateJournal() throws Exception {
        makeFolderInUse("rwxr-xr-x");

        run(squares(1));

        assertThat(modeOf(dir)).isEqualTo("rwxr-xr-x");
        assertThat(modeOf(journal())).isEqualTo("rwx------");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rwxrwx---", "rwx---rwx"})
    void aFolderThatOthersCanWriteToIsRefused(String mode) throws Exception {
        makeFolderInUse(mode);

        assertThatThrownBy(settings()::start).hasMessageContaining("other users can write to it");
    }

    @Test
    void somebodyElsesJournalIsNotDiscarded() throws Exception {
        makeFolderInUse("rwx------");
        Path diary = Files.writeString(Files.createDirectory(journal()).resolve("monday.txt"), "rain");

        assertThatThrownBy(settings().fresh(true)::start).hasMessageContaining("not Offload's");
        assertThat(diary).hasContent("rain");
    }

    @Test
    void aFileIsRefusedByName() throws Exception {
        Files.createFile(dir);

        assertThatThrownBy(settings()::start)
                .isInstanceOf(OffloadException.class)
                .hasMessageContaining(dir + " cannot be used");
    }

    @Test
    void aNewerFormatIsRefusedByName() throws Exception {
        run(squares(1));
        Path file = journal().resolve("manifest");
        ByteBuffer manifest = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        CRC32C crc = new CRC32C();
        crc.update(manifest.putInt(4, 99).array(), 0, 16);
        Files.write(file, manifest.putInt(16, (int) crc.getValue()).array());

        assertThatThrownBy(settings()::start)
                .isInstanceOf(OffloadException.class)
                .hasMessageContainingAll("has format 99", "only up to format");
        assertThat(file).hasBinaryContent(manifest.array());
    }

    private void makeFolderInUse(String mode) throws IOException {
        Files.createFile(Files.createDirectory(dir).resolve("notes.txt"));
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString(mode));
    }

    private static String modeOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
