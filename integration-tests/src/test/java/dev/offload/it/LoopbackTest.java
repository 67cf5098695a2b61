package dev.offload.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A run on one node listens on loopback alone, and the program does not notice how. */
class LoopbackTest {
    private static final String PROGRAM = " -cp \"$TESTS\" '" + Program.class.getName() + "'";

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void underTheSupervisorEvenWithAPreloadOfTheUsers() throws Exception {
        Shell.Command run = shell.start("exec offload run -n 2 --rank-env LD_PRELOAD=libm.so.6" + PROGRAM);
        assertOnLoopback(run);
        Work.go(shell.folder());
        run.assertStatus(0);
    }

    @Test
    void underPlainMpiexecWhoseStatusAlsoTellsOfAKilledHost() throws Exception {
        Shell.Command run = shell.start(
                "eval \"$(offload env)\"; TMPDIR=$PWD OFFLOAD_RANKS=2 exec timeout 120 mpiexec -n 1 java" + PROGRAM);
        assertOnLoopback(run);
        ProcessHandle.of(Long.parseLong(run.output().strip())).orElseThrow().destroyForcibly();
        run.assertStatus(137);
    }

    private void assertOnLoopback(Shell.Command run) throws Exception {
        Waits.until(() -> !run.process().isAlive() || run.output().endsWith("\n"));
        String processes = run.process()
                .descendants()
                .map(process -> String.valueOf(process.pid()))
                .collect(Collectors.joining("|"));
        List<String> sockets = shell.run(0, "ss -Hltunp")
                .output()
                .lines()
                .filter(line -> line.matches(".*pid=(" + processes + "),.*"))
                .toList();
        // Two of mpiexec and of the host, and one of each member.
        assertThat(sockets)
                .as("after: %s", run.errors())
                .hasSizeGreaterThanOrEqualTo(6)
                .allMatch(line -> line.split("\\s+", 0)[4].matches("(\\[::ffff:)?127\\.0\\.0\\.1]?:\\d+|\\[::1]:\\d+"));
    }

    @Offload
    @Gang(2)
    static int member() throws IOException {
        assertUnaffected();
        return 0;
    }

    private static void assertUnaffected() throws IOException {
        try (ServerSocketChannel own = ServerSocketChannel.open().bind(new InetSocketAddress(0))) {
            // Java reads the address back from the kernel.
            assertThat(((InetSocketAddress) own.getLocalAddress()).getAddress().isAnyLocalAddress())
                    .isTrue();
        }
        Process child = new ProcessBuilder("cat", "/proc/self/maps").start();
        assertThat(new String(child.getInputStream().readAllBytes(), UTF_8))
                .contains("libc")
                .doesNotContain("loopback");
    }

    static final class Program {
        private Program() {}

        public static void main(String[] args) throws IOException {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                LoopbackTestTasks.on(runtime).member().join();
                assertUnaffected();
                System.out.println(ProcessHandle.current().pid());
                Waits.until(() -> Files.exists(Path.of("go")));
            }
        }
    }
}
