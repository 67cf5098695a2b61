package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.internal.launcher.os.Processes;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** How long the programs that tasks start live. */
class ChildProcessesTest {
    /** A grandchild in a process group of its own. */
    private static final String UNDER_TIMEOUT = "timeout 600 sh -c 'echo $$; exec sleep 600'; :";
    /** An orphan, with a session of its own and no variables. */
    private static final String DAEMON = "setsid env -i sleep 600 >/dev/null 2>&1 & echo $!";

    /** Returns the process id that the script prints. */
    static long start(String script) {
        try {
            return Long.parseLong(
                    new ProcessBuilder("sh", "-c", script).start().inputReader().readLine());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean runs(long pid) {
        return ProcessHandle.of(pid).filter(Processes::isRunning).isPresent();
    }

    @Offload
    static long leave(String script) {
        return start(script);
    }

    @Offload
    static boolean startThenFail(TaskContext context, String script, Path note, String how) throws Exception {
        if (context.attempt() > 1) {
            return runs(noted(note));
        }
        long before = start(script);
        context.local("server", () -> start(script));
        if (how.equals("calls")) {
            Files.writeString(
                    note.resolveSibling("nested"),
                    ChildProcessesTestTasks.on(context).leave(script).join().toString());
        }
        Files.move(Files.writeString(note.resolveSibling("draft"), String.valueOf(before)), note);
        switch (how) {
            case "waits" -> Thread.sleep(Long.MAX_VALUE);
            case "dies" -> Waits.signal("KILL", ProcessHandle.current());
            default -> {}
        }
        throw new IllegalStateException(how);
    }

    @Offload
    static long server(TaskContext context) {
        return context.local("server", () -> 0L);
    }

    @OffloadTest(ranks = 1)
    void thoseOfAnAttemptThatFailsOrIsCancelledEndAndNoOthers(OffloadRuntime runtime, @TempDir Path folder)
            throws IOException {
        ChildProcessesTestTasks tasks = ChildProcessesTestTasks.on(runtime);
        long left = tasks.leave(UNDER_TIMEOUT).join();
        for (String how : List.of("throws", "calls")) {
            assertThatThrownBy(tasks.startThenFail(UNDER_TIMEOUT, folder.resolve(how), how)::join)
                    .hasMessageContaining("IllegalStateException");
            assertThat(runs(noted(folder.resolve(how)))).isFalse();
        }
        Task<Boolean> waiting = tasks.startThenFail(UNDER_TIMEOUT, folder.resolve("waits"), "waits");
        Waits.until(() -> Files.exists(folder.resolve("waits")));
        waiting.cancel(true);
        List<Long> others = List.of(tasks.server().join(), left, noted(folder.resolve("nested")));
        assertThat(runs(noted(folder.resolve("waits")))).isFalse();
        assertThat(others).allMatch(ChildProcessesTest::runs);
        runtime.close();
        assertThat(others).noneMatch(ChildProcessesTest::runs);
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1)
    void evenADaemonIsGoneBeforeTheReplay(OffloadRuntime runtime, History history, @TempDir Path folder)
            throws IOException {
        ChildProcessesTestTasks tasks = ChildProcessesTestTasks.on(runtime);
        assertThatThrownBy(tasks.startThenFail(DAEMON, folder.resolve("throws"), "throws")::join)
                .hasMessageContaining("IllegalStateException");
        assertThat(runs(noted(folder.resolve("throws")))).isFalse();
        long server = tasks.server().join();
        assertThat(runs(server)).isTrue();

        assertThat(tasks.startThenFail(DAEMON, folder.resolve("dies"), "dies").join())
                .isFalse();
        assertThat(runs(server)).isFalse();
        history.awaitRanksLost(1);
    }

    private static long noted(Path note) throws IOException {
        return Long.parseLong(Files.readString(note));
    }
}
