package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.internal.run.model.RunCursor;
import dev.offload.internal.run.model.TaskState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An output file's target ends as it would if the task had written it, and nothing that was there is lost. */
class OutputTargetsTest extends WithRunFolder {
    @Offload
    static void write(TaskContext context, Path target, String text) throws IOException {
        Probe.note("write");
        Files.writeString(context.outputFile(target), text);
    }

    @Offload
    static void linkAndIndex(TaskContext context, Path target) throws IOException {
        Path staged = context.outputFile(target);
        Files.createSymbolicLink(staged, Files.writeString(context.scratch().resolve("made"), "reads"));
        Files.writeString(staged.resolveSibling(staged.getFileName() + ".bai"), "index");
    }

    @Offload
    @Gang(2)
    static void writeTogether(TaskContext context, Path target) throws IOException {
        write(context, target, "member " + context.gang().index());
    }

    @Offload
    static void writeThroughChild(TaskContext context, String folder) {
        OutputTargetsTestTasks.on(context)
                .write(Path.of(folder, "out.txt"), "child")
                .join();
    }

    @Offload
    static void repeat(TaskContext context, Path file) throws IOException {
        Files.writeString(context.outputFile(file), Files.readString(file).repeat(2));
    }

    private Path target;

    @BeforeEach
    void nameTarget() {
        target = temp.resolve("out.txt");
    }

    @Test
    void aTargetKeepsItsLinksAndItsMode() throws Exception {
        Path real = Files.writeString(temp.resolve("real.txt"), "old");
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rwxr-----"));
        Files.createSymbolicLink(target, real.getFileName());
        Path hard = Files.writeString(temp.resolve("hard.txt"), "old");
        Path twin = Files.createLink(temp.resolve("twin.txt"), hard);

        run((runtime, tasks) -> {
            writes("new").run(runtime, tasks);
            OutputTargetsTestTasks.on(runtime).write(hard, "new").join();
        });

        assertThat(target).isSymbolicLink();
        assertThat(real).hasContent("new");
        assertThat(Files.getPosixFilePermissions(real)).isEqualTo(PosixFilePermissions.fromString("rwxr-----"));
        assertThat(twin).hasContent("new");
    }

    /** A shared folder otherwise gets the record up to a second later, and a node's death would have the task read its own output. */
    @Test
    void aFileIsReplacedOnlyOnceItsTaskIsInTheRunsFolder() throws Exception {
        Files.writeString(target, "ab");
        System.setProperty("offload.file-system", "shared");
        try {
            run((runtime, tasks) -> {
                var unused = OutputTargetsTestTasks.on(runtime).repeat(target);
                Awaitility.await()
                        .pollInterval(Duration.ofMillis(1))
                        .until(() -> Files.readString(target).equals("abab"));
                assertThat(new RunCursor(dir, folders -> true).advance().countByState())
                        .containsEntry(TaskState.DONE, 1L);
            });
        } finally {
            System.clearProperty("offload.file-system");
        }
    }

    @Test
    void whatAToolLeavesBesideItsFileOrLinksToIsKept() throws Exception {
        run((runtime, tasks) ->
                OutputTargetsTestTasks.on(runtime).linkAndIndex(target).join());

        assertThat(target).hasContent("reads");
        assertThat(temp.resolve("out.txt.bai")).hasContent("index");
    }

    @Test
    void aSecondTaskWithTheSameTargetEndsTheRunInEveryStart() {
        Main both = (runtime, tasks) -> {
            writes("first").run(runtime, tasks);
            writes("second").run(runtime, tasks);
        };
        for (int start = 0; start < 2; start++) {
            assertThatThrownBy(() -> run(both)).hasMessageContainingAll(target.toString(), "belongs to another task");
            assertThat(target).hasContent("first");
        }
    }

    @Test
    void soDoTwoMembersOfAGang() {
        assertThatThrownBy(() -> run((runtime, tasks) ->
                        OutputTargetsTestTasks.on(runtime).writeTogether(target).join()))
                .hasMessageContainingAll(target.toString(), "twice");
    }

    @Test
    void anEditedFileIsSetAsideAndOneThatWasNotEditedIsReplaced() throws Exception {
        runAndCrash(writes("computed"));
        Files.writeString(target, "my notes");
        runAndCrash(writes("computed"));
        Files.writeString(target, "more notes");
        runAndCrash(writes("with another argument"));
        runAndCrash(writes("and a third"));

        assertThat(target).hasContent("and a third");
        assertThat(temp.resolve("out.txt.edited")).hasContent("my notes");
        assertThat(temp.resolve("out.txt.edited-2")).hasContent("more notes");
        assertThat(temp.resolve("out.txt.edited-3")).doesNotExist();
    }

    @Test
    void aChildsMissingFileIsWrittenAgainThoughItsParentHadFinished() throws Exception {
        Main parent = (runtime, tasks) -> OutputTargetsTestTasks.on(runtime)
                .writeThroughChild(temp.toString())
                .join();
        runAndCrash(parent);
        assertThat(runAndCrash(parent).ran()).isEmpty();
        Files.delete(target);

        runAndCrash(parent);

        assertThat(target).hasContent("child");
        assertThat(run(parent).ran()).isEmpty();
    }

    private Main writes(String text) {
        return (runtime, tasks) ->
                OutputTargetsTestTasks.on(runtime).write(target, text).join();
    }
}
