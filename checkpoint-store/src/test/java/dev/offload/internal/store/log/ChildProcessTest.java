package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.intact;
import static dev.offload.internal.store.log.Frames.read;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalStorage;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ChildProcessTest {
    private static final List<String> FLAGS = List.of(ChronicleSetup.JVM_FLAGS.split(" "));
    private static final int KILLS = Boolean.getBoolean("soak") ? 25 : 3;

    @TempDir
    Path folder;

    @TempDir
    Path childTemp;

    private final List<Process> children = new ArrayList<>();

    @AfterEach
    void endChildren() {
        children.forEach(Process::destroyForcibly);
    }

    @ParameterizedTest
    @CsvSource({"500, false", "5, true"})
    void sigkillLosesNoFrameAndLeavesNoDamage(int batch, boolean drop) throws Exception {
        JournalStorage store = new FolderStorage(folder);
        Random random = new Random(batch);
        for (int kill = 0; kill < KILLS; kill++) {
            Process child = start(java(FLAGS, ChildPrograms.AppendForever.class, "" + batch, "" + drop));
            int confirmed = 0;
            try (BufferedReader progress = child.inputReader(UTF_8)) {
                for (int lines = 1 + random.nextInt(10); lines > 0; lines--) {
                    confirmed = Integer.parseInt(progress.readLine());
                }
                if (drop) {
                    assertThat(read(store).damage()).as("while it writes").isEmpty();
                }
                child.toHandle().destroyForcibly();
                assertThat(child.waitFor()).isEqualTo(128 + 9);
            }

            Frames.Contents contents = read(store);
            int first = drop ? contents.numbers().get(0) : 0;
            int end = first + contents.numbers().size();
            assertThat(contents).isEqualTo(intact(first, end));
            assertThat(end).isGreaterThanOrEqualTo(confirmed);
        }
    }

    @Test
    void printsNothingAndLeavesNoThreadOrTemporaryFile() throws Exception {
        assertSucceedsInSilence(java(FLAGS, ChildPrograms.AppendAndReturn.class));

        assertThat(childTemp).isEmptyDirectory();
        assertThat(read(new FolderStorage(folder))).isEqualTo(intact(0, 10));
    }

    @Test
    void onlyWritingAFolderNeedsChronicleAndJvmFlags() throws Exception {
        try (Journal journal = new FolderStorage(folder).openJournal()) {
            append(journal, 0, 10);
        }
        Path log = childTemp.resolve("classes.log");
        assertSucceedsInSilence(java(List.of("-Xlog:class+load:file=" + log), ChildPrograms.WithoutJvmFlags.class));

        assertThat(Files.readAllLines(log)).isNotEmpty().noneMatch(line -> line.contains("net.openhft"));
    }

    @Test
    void aFullDiskIsNamedAndLosesNothing() throws Exception {
        List<String> mount = onSmallDisk("-m");
        if (!succeeds(mount)) {
            mount = onSmallDisk("-Urm");
            assumeTrue(succeeds(mount), "unshare cannot mount a tmpfs in a namespace of its own here");
        }
        assertSucceedsInSilence(Stream.concat(mount.stream(), java(FLAGS, ChildPrograms.FillTheDisk.class).stream())
                .toList());
    }

    /** A command that mounts 64 MiB on the folder, and then runs the words that follow it. */
    private List<String> onSmallDisk(String namespaces) {
        String script = "mount -t tmpfs -o size=64m tmpfs \"$0\" && exec \"$@\"";
        return List.of("env", "unshare", namespaces, "sh", "-c", script, folder.toString());
    }

    private List<String> java(List<String> flags, Class<?> program, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        if (Runtime.version().feature() >= 24) {
            command.add("--sun-misc-unsafe-memory-access=allow");
        }
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + childTemp));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName(), folder.toString()));
        command.addAll(List.of(arguments));
        return command;
    }

    private Process start(List<String> command) throws IOException {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(childTemp.toFile()).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS"); // the JVM would announce it
        Process child = builder.start();
        children.add(child);
        return child;
    }

    private boolean succeeds(List<String> command) throws Exception {
        return start(command).waitFor() == 0;
    }

    private void assertSucceedsInSilence(List<String> command) throws Exception {
        Process child = start(command);
        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        assertThat(child.waitFor()).isZero();
    }
}
