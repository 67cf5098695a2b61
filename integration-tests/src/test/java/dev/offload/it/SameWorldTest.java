package dev.offload.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.internal.settings.Words;
import dev.offload.internal.testkit.Cluster;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Ranks on two nodes, of which one is reached with an empty environment, see what main sees and share its output. */
class SameWorldTest {
    private static final int LINES = 200;

    @RegisterExtension
    final Shell shell = new Shell();

    static List<String> world() throws IOException {
        List<String> seen = new ArrayList<>();
        Stream.of("PLAIN", "rank", "a.dotted name", "TMPDIR", "PATH", "LANG", "_ODD_1")
                .forEach(name -> seen.add(name + "=" + System.getenv(name)));
        Stream.of("from.flag", "from.options", "from.main", "cleared")
                .forEach(name -> seen.add(name + "=" + System.getProperty(name)));
        seen.add(TimeZone.getDefault() + " " + Charset.defaultCharset());
        seen.add(Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT));
        seen.add("own libraries " + System.getProperty("java.library.path").endsWith(":/my/libraries"));
        Process bash = new ProcessBuilder("bash", "-c", "greet; printf %s \"$BYTES\"").start();
        seen.add(new String(bash.getInputStream().readAllBytes(), ISO_8859_1));
        return seen;
    }

    @Offload
    static List<String> look(TaskContext context, int number) throws IOException {
        assertThat(context.scratch()).startsWith(Path.of(System.getenv("TMPDIR")));
        assertThat(System.getenv("SSH_AUTH_SOCK") != null)
                .isEqualTo(context.node().equals("n1"));
        assertThat(System.getenv("FOR_RANKS")).isEqualTo("hush-hush");
        Files.createFile(Path.of("on-" + context.node()));
        Waits.until(() -> Files.exists(Path.of("go")));
        for (int line = 0; line < LINES; line++) {
            System.out.printf("%s%s%n", number, String.valueOf(number).repeat(line * 100));
        }
        return world();
    }

    static final class Looks {
        private Looks() {}

        public static void main(String[] args) throws IOException {
            TimeZone.setDefault(new SimpleTimeZone(1_234_000, "Mine"));
            Locale.setDefault(Locale.GERMANY);
            Locale.setDefault(Locale.Category.FORMAT, Locale.CANADA_FRENCH);
            System.setProperty("from.main", "hush-hush Troms\u00f8\0");
            System.clearProperty("cleared");
            assertThat(world())
                    .contains("rank=7", "from.flag=hush-hush \"\\", "own libraries true", "hello\n\u00ff")
                    .anyMatch(line -> line.matches("TMPDIR=.*/tmp/my scratch"));
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                System.out.print("main ");
                SameWorldTestTasks tasks = SameWorldTestTasks.on(runtime);
                Task<List<String>> first = tasks.look(1);
                Waits.until(() -> Files.exists(Path.of("on-n1")) || Files.exists(Path.of("on-n2")));
                Task<List<String>> second = tasks.look(2);
                assertThat(first.join()).isEqualTo(world());
                System.out.println("waited");
                assertThat(second.join()).isEqualTo(world());
                System.out.println("last");
            }
        }
    }

    @Test
    void nothingDiffersNothingShowsAndNoLinesMix(@TempDir Path scripts) throws Exception {
        try (Cluster cluster = new Cluster(2, scripts)) {
            List<String> onHostNode = new ArrayList<>(List.of("env", "a.dotted name=two\nlines $HOME"));
            cluster.variables().forEach((name, value) -> onHostNode.add(name + "=" + value));
            onHostNode.addAll(cluster.onHostNode());
            Files.writeString(shell.folder().resolve("script"), """
                    greet() { echo hello; }
                    export -f greet
                    export PLAIN=hush-hush rank=7 BYTES=$'\\xff' LANG=C.UTF-8 SSH_AUTH_SOCK=/mine TMPDIR="$TMPDIR/my scratch"
                    export JAVA_TOOL_OPTIONS='-Dfrom.options=hush-hush -XX:TieredStopAtLevel=1'
                    mkdir "$TMPDIR"
                    %s offload run --hosts n1,n2 --dir run --rank-env FOR_RANKS=hush-hush -cp "$TESTS" \\
                      '--jvm-flag=-Dfrom.flag=hush-hush "\\' --jvm-flag=-Dcleared=1 \\
                      --jvm-flag=-Djava.library.path=/my/libraries 'dev.offload.it.SameWorldTest$Looks'
                    rmdir "$TMPDIR"
                    """.formatted(Words.join(onHostNode)));
            Shell.Command run = shell.start(". ./script");
            Waits.until(() -> !run.process().isAlive()
                    || Stream.of("on-n1", "on-n2").map(shell.folder()::resolve).allMatch(Files::exists));

            assertThat(shell.processes.ranks()).as(run.errors()).hasSize(2);
            assertThat(shell.processes.running())
                    .map(process -> Arrays.toString(process.info().arguments().orElse(null)))
                    .noneMatch(arguments -> arguments.contains("hush-hush"));
            shell.run(1, "grep -r -D skip hush-hush run");
            Work.go(shell.folder());

            List<String> lines = run.assertStatus(0).output().lines().toList();
            assertThat(lines).hasSize(2 * LINES + 2).startsWith("main waited").endsWith("last");
            for (String digit : List.of("1", "2")) {
                assertThat(lines.stream().filter(line -> line.matches(digit + "+")))
                        .hasSize(LINES);
            }
        }
    }
}
