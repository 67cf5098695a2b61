package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Gang;
import dev.offload.In;
import dev.offload.Input;
import dev.offload.InputFile;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A resumed run and the files that its tasks' arguments name. */
class NamedFilesTest extends WithRunFolder {
    record Job(Map<String, List<Object>> files) {}

    /** Reads the last thing that it finds in the value. */
    @Offload
    static String read(Object value) throws IOException {
        if (value instanceof Job job) {
            return read(job.files().get("in"));
        }
        if (value instanceof List<?> list) {
            return read(list.get(list.size() - 1));
        }
        Probe.note("read");
        return Files.readString(Path.of(value.toString()));
    }

    @Offload
    static String readShared(@In List<Object> names, int reader) throws IOException {
        return read(names);
    }

    @Offload
    static String readAfterShared(@In Object shared, List<Object> names) throws IOException {
        return read(names);
    }

    @Offload
    static String readThroughChild(TaskContext context, String folder) {
        return NamedFilesTestTasks.on(context).read(folder + "/in.txt").join();
    }

    @Offload
    @Gang(2)
    static String readTogether(Path file) throws IOException {
        return Files.readString(file);
    }

    @Offload
    static String readAndSave(TaskContext context, Path file) throws Exception {
        String text = context.lastSave(String.class).orElse(Files.readString(file));
        context.save(text);
        Probe.stopAt("saved");
        return text;
    }

    @Offload
    static void write(String file, String text) throws IOException {
        Probe.note("write");
        Files.writeString(Path.of(file), text);
    }

    @Offload
    static void log(Path file, int line) throws IOException {
        Probe.note("log");
        Files.writeString(file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private Path file;

    @BeforeEach
    void writeFile() throws IOException {
        file = Files.writeString(temp.resolve("in.txt"), "old");
    }

    @Test
    void aTaskRunsAgainIfItsFileHasChangedHoweverItIsNamed() throws Exception {
        List<Object> afterManyWords = new ArrayList<>(
                IntStream.range(0, 500).mapToObj(i -> "a/b/" + i).toList());
        afterManyWords.add(file.toString());
        List<Object> names = List.of(
                file, new File(file.toString()), file.toString(), afterManyWords, new Job(Map.of("in", List.of(file))));
        Main readAll = (runtime, tasks) -> {
            NamedFilesTestTasks own = NamedFilesTestTasks.on(runtime);
            String now = Files.readString(file);
            names.forEach(name -> assertThat(own.read(name).join()).isEqualTo(now));
            assertThat(tasks.echo(own.read(tasks.echo(file))).join()).isEqualTo(now);
            assertThat(own.readThroughChild(temp.toString()).join()).isEqualTo(now);
            assertThat(own.readTogether(file).join()).containsExactly(now, now);
        };
        runAndCrash(readAll);
        Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
        assertThat(runAndCrash(readAll).ran()).isEmpty();

        Files.writeString(file, "new");

        assertThat(runAndCrash(readAll).warnings()).anyMatch(line -> line.contains(file + " has changed"));
        assertThat(run(readAll).ran()).isEmpty();
    }

    @Test
    void everyReaderOfALargeSharedValueRunsAgainIfAFileInItHasChanged() throws Exception {
        for (Object name : List.of(file, file.toString())) {
            List<Object> names = new ArrayList<>(
                    IntStream.range(0, 40_000).mapToObj(i -> "word number " + i).toList());
            names.add(name);
            Main readThrice = (runtime, tasks) -> {
                for (int reader = 0; reader < 3; reader++) {
                    assertThat(NamedFilesTestTasks.on(runtime)
                                    .readShared(Input.of(names), Input.of(reader))
                                    .join())
                            .isEqualTo(Files.readString(file));
                }
                throw new Crash();
            };
            run(settings().ranks(1), readThrice);
            Files.writeString(file, "new for " + name.getClass());
            assertThat(run(settings().ranks(1), readThrice).ran()).hasSize(3);
        }
    }

    @Test
    void aFileInALargeArgumentAfterASharedOneIsWatchedToo() throws Exception {
        List<Object> names = List.of(new long[500_000], file);
        Main read = (runtime, tasks) -> {
            assertThat(NamedFilesTestTasks.on(runtime)
                            .readAfterShared(Input.of(List.of(new double[500_000])), Input.of(names))
                            .join())
                    .isEqualTo(Files.readString(file));
            throw new Crash();
        };
        run(read);
        assertThat(run(read).ran()).isEmpty();
        Files.writeString(file, "new");

        assertThat(run(read).ran()).hasSize(1);
    }

    @Test
    void aTaskThatFailedForAMissingFileRunsAgainOnceItIsThere() throws Exception {
        Files.delete(file);
        runAndCrash((runtime, tasks) ->
                WithRuntime.failureOf(NamedFilesTestTasks.on(runtime).read(file)));
        Files.writeString(file, "new");

        run(reads("new"));
    }

    @Test
    void aSaveThatWasMadeFromTheOldFileIsDroppedForGood() throws Exception {
        runAndCrash((runtime, tasks) -> {
            var unused = NamedFilesTestTasks.on(runtime).readAndSave(file);
            Probe.awaitEvent("saved");
        });
        Files.writeString(file, "new");
        // This start ends before the task has begun.
        run(settings().ranks(1), (runtime, tasks) -> {
            var unusedBlocker = tasks.pass("busy");
            Probe.awaitEvent("busy");
            var unused = NamedFilesTestTasks.on(runtime).readAndSave(file);
            runtime.once("journalled", () -> true);
            throw new Crash();
        });
        Probe.open("saved");

        run((runtime, tasks) -> assertThat(
                        NamedFilesTestTasks.on(runtime).readAndSave(file).join())
                .isEqualTo("new"));
    }

    @Test
    void filesThatTheRunWritesMakeNothingRunAgain() throws Exception {
        Path log = temp.resolve("log.txt");
        Path step = temp.resolve("step.txt");
        Main rounds = (runtime, tasks) -> {
            NamedFilesTestTasks own = NamedFilesTestTasks.on(runtime);
            for (int round = 0; round < 3; round++) {
                own.log(log, round).join();
                own.write(step.toString(), "round " + round).join();
                assertThat(own.read(step).join()).isEqualTo("round " + round);
            }
        };
        runAndCrash(rounds);
        // As attempts leave them that were cut off.
        Files.writeString(step, "half of round 3");
        Files.writeString(log, "3\n", StandardOpenOption.APPEND);
        assertThat(runAndCrash(rounds).ran()).isEmpty();

        Files.delete(step);
        assertThat(run(rounds).ran()).isEmpty();
    }

    @Test
    void aReaderRunsAgainIfItsFileIsWrittenAnotherWay() throws Exception {
        for (String text : List.of("first", "second", "second")) {
            runAndCrash((runtime, tasks) -> {
                NamedFilesTestTasks.on(runtime).write(file.toString(), text).join();
                reads(text).run(runtime, tasks);
            });
        }
        for (String text : List.of("by main", "by main again")) {
            runAndCrash((runtime, tasks) -> {
                Files.writeString(file, text);
                reads(text).run(runtime, tasks);
            });
        }
    }

    @Test
    void aFileThatChangedWhileTheRunWasGoingIsTheUsersToDecide() throws Exception {
        runAndCrash((runtime, tasks) -> {
            reads("old").run(runtime, tasks);
            Files.writeString(file, "new");
            assertThat(NamedFilesTestTasks.on(runtime).read(file.toString()).join())
                    .isEqualTo("new");
        });

        assertThatThrownBy(() -> run(reads("new"))).hasMessageContainingAll(file.toString(), "--keep-results");
        run(settings().keepResults(true), reads("old"));
    }

    @Test
    void anInputBehindACheckpointMustNotChange() throws Exception {
        Path other = Files.writeString(temp.resolve("other.txt"), "old");
        Main loop = (runtime, tasks) -> {
            if (runtime.restore(String.class).isEmpty()) {
                NamedFilesTestTasks own = NamedFilesTestTasks.on(runtime);
                runtime.checkpoint(
                        own.read(file).join() + own.read(InputFile.of(other)).join());
                runtime.checkpoint("a later one");
            }
        };
        runAndCrash(loop);
        runAndCrash(loop);
        Files.writeString(file, "new");
        Files.writeString(other, "new");

        assertThatThrownBy(() -> run(loop)).hasMessageContainingAll(file.toString(), other.toString(), "--fresh");
        run(settings().keepResults(true), loop);
        run(loop);
    }

    private Main reads(String expected) {
        return (runtime, tasks) ->
                assertThat(NamedFilesTestTasks.on(runtime).read(file).join()).isEqualTo(expected);
    }
}
