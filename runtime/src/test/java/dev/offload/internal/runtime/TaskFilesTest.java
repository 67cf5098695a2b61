package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.InputFile;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class TaskFilesTest extends WithRunFolder {
    @Offload
    static String read(InputFile file) throws IOException {
        Probe.note("read");
        return Files.readString(file.path());
    }

    /** Writes the number of its attempt, and then waits at the gate "written". */
    @Offload(retries = 1)
    static void write(TaskContext context, Path target, int failingAttempts) throws Exception {
        Files.writeString(context.outputFile(target), "attempt " + context.attempt());
        if (context.attempt() <= failingAttempts) {
            throw new IOException("after writing");
        }
        Probe.stopAt("written");
    }

    @Offload
    static void forgetToWrite(TaskContext context, Path target) {
        context.outputFile(target);
    }

    private Path file;

    @BeforeEach
    void nameFile() {
        file = temp.resolve("data.txt");
    }

    @Test
    void anInputFileIsMatchedByItsContent() throws Exception {
        assertThat(runAndCrash(writeAndRead("one")).ran()).containsExactly("read");
        assertThat(runAndCrash(writeAndRead("one")).ran()).isEmpty();
        assertThat(runAndCrash(writeAndRead("two")).ran()).containsExactly("read");
    }

    @Test
    void aMissingInputFileIsRefusedAtTheCall() {
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        run((runtime, tasks) -> TaskFilesTestTasks.on(runtime).read(InputFile.of(file))))
                .withMessageContainingAll(file.toString(), "no such file");
    }

    @Test
    void anInputFileThatChangesAfterTheCallFailsItsTask() throws Exception {
        Files.writeString(file, "one");
        run(settings().ranks(1), (runtime, tasks) -> {
            tasks.pass("busy");
            Task<String> task = TaskFilesTestTasks.on(runtime).read(InputFile.of(file));
            Files.writeString(file, "two");
            Probe.open("busy");

            assertThat(WithRuntime.failureOf(task)).hasMessageContaining("has changed since the call");
        });
    }

    @Test
    void anOutputFileAppearsOnlyWithTheWinningAttempt() throws Exception {
        Path target = temp.resolve("new/folder/out.txt");
        run((runtime, tasks) -> {
            Task<Void> task = TaskFilesTestTasks.on(runtime).write(target, 1);
            Probe.awaitEvent("written");
            assertThat(target).doesNotExist();

            Probe.open("written");
            task.join();

            assertThat(target).hasContent("attempt 2");
            assertThat(target.getParent().toFile().list()).containsExactly("out.txt");
        });
    }

    @Test
    void failedAndCancelledTasksLeaveTheTargetAlone() throws Exception {
        Files.writeString(file, "before");

        run((runtime, tasks) -> {
            WithRuntime.failureOf(TaskFilesTestTasks.on(runtime).write(file, 2));
            Task<Void> cancelled = TaskFilesTestTasks.on(runtime).write(file, 0);
            Probe.awaitEvent("written");
            cancelled.cancel(false);
            Probe.open("written");
        });

        assertThat(file).hasContent("before");
    }

    @Test
    void anOutputFileThatWasNotWrittenFailsItsTask() throws Exception {
        run((runtime, tasks) -> assertThat(
                        WithRuntime.failureOf(TaskFilesTestTasks.on(runtime).forgetToWrite(file)))
                .hasMessageContaining("did not write its output file " + file));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anOutputFileThatIsMissingOrChangedIsWrittenAgain(boolean missing) throws Exception {
        Probe.open("written");
        Main writeFile = (runtime, tasks) ->
                TaskFilesTestTasks.on(runtime).write(file, 0).join();
        runAndCrash(writeFile);
        Files.delete(file);
        if (!missing) {
            Files.writeString(file, "edited");
        }

        assertThat(runAndCrash(writeFile).warnings())
                .hasSize(missing ? 1 : 2)
                .first(STRING)
                .contains(file + " is missing or has changed");

        assertThat(file).hasContent("attempt 2");
        assertThat(run(writeFile).ran()).isEmpty();
    }

    private Main writeAndRead(String content) {
        return (runtime, tasks) -> {
            InputFile input = InputFile.of(Files.writeString(file, content));
            assertThat(TaskFilesTestTasks.on(runtime).read(input).join()).isEqualTo(content);
        };
    }
}
