package dev.offload.internal.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.run.folder.HostFolders;
import dev.offload.internal.run.folder.PendingMark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CleanCommandTest {
    @TempDir
    Path temp;

    private static Ran clean(int status, Object... args) {
        return Ran.expect(status, new CleanCommand(), args);
    }

    private List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(temp)) {
            return all.filter(path -> !Files.isDirectory(path))
                    .map(path -> temp.relativize(path).toString())
                    .sorted()
                    .toList();
        }
    }

    private Path create(String name) throws IOException {
        Files.createDirectories(temp.resolve(name).getParent());
        return Files.createFile(temp.resolve(name));
    }

    @Test
    void aFinishedRunGoesWithAllItsHostsAndRuntimes() throws IOException {
        Path run = temp.resolve("run");
        HostFolders.arrange(run, 2, false);
        for (String part : List.of("host-0", "host-1", "runtime-2")) {
            ScriptedHost.finishedRun(run.resolve(part));
        }
        create("run/host-0/logs/rank-0.1.log");
        List<String> before = files();

        assertThat(clean(1, run.resolve("host-0")).err()).contains("only a part of a run");
        assertThat(clean(0, run, "--dry-run").out()).containsPattern("would free [\\d.]+ MiB");
        assertThat(files()).isEqualTo(before);

        assertThat(clean(0, run).out()).containsPattern("freed [\\d.]+ MiB");
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void theUsersFilesStayAndNoLinkIsFollowed() throws IOException {
        Path run = ScriptedHost.finishedRun(temp.resolve("run"));
        List<String> own =
                List.of("elsewhere/0.blob", "run/image.bin", "run/journal/000001/notes", "run/logs/main.log");
        for (String name : own) {
            create(name);
        }
        Files.createSymbolicLink(run.resolve("journal/snapshots"), temp.resolve("elsewhere"));
        Files.createSymbolicLink(create("run/offload-live-7/token").resolveSibling("link"), temp.resolve("elsewhere"));

        assertThat(clean(0, run).out()).contains("Other files remain");
        assertThat(files()).isEqualTo(own);
    }

    @Test
    void aLiveRunIsNeverDeletedAndAStoppedOneOnlyOnDemand() throws IOException {
        Path run = temp.resolve("run");
        try (ScriptedHost host = new ScriptedHost(run, 0)) {
            host.call(1, "A.a", "").at(1);
            List<String> before = files();
            assertThat(clean(1, run, "--unfinished").err()).contains("is live");
            assertThat(files()).isEqualTo(before);
        }
        assertThat(clean(1, run).err()).contains("can be resumed", "--unfinished");
        assertThat(run.resolve("journal/manifest")).exists();

        clean(0, run, "--unfinished");
        assertThat(run).doesNotExist();
    }

    @Test
    void aRunWhoseProgramHasNotSucceededIsKeptAndStatusSaysWhy() throws IOException {
        Path run = ScriptedHost.finishedRun(temp.resolve("run"));
        PendingMark.set(run);

        assertThat(clean(1, run).err()).contains("not known to have succeeded", "--unfinished");
        assertThat(Ran.expect(0, new StatusCommand(), run).out()).contains("not known to have succeeded");
        clean(0, run, "--unfinished");
        assertThat(run).doesNotExist();
    }

    @Test
    void aRunWithFailedTasksIsKept() throws IOException {
        Path run = temp.resolve("run");
        EventfulRun.writeTo(run);

        assertThat(clean(1, run).err()).contains("finished with failed tasks", "--unfinished");
        assertThat(run.resolve("journal/manifest")).exists();
    }

    @Test
    void itGoesOnPastAFolderThatIsNoRun() throws IOException {
        create("diary/journal/manifest");
        Path run = ScriptedHost.finishedRun(temp.resolve("run"));

        assertThat(clean(1, "--unfinished", temp.resolve("diary"), run).err()).contains("diary is not a run's folder");
        assertThat(files()).containsExactly("diary/journal/manifest");
    }
}
