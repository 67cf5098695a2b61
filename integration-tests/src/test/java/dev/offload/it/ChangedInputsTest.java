package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a user changes between two starts of a run, or during one. */
class ChangedInputsTest {
    private static final String PROGRAM = """
            import dev.offload.*;
            import java.nio.file.*;

            public class Fit {
                @Offload static int edited(int step) { return EDITED; }
                @Offload static int twice(int value) { return 2 * value; }
                @Offload static int same(TaskContext context) { return context.attempt(); }
                @Offload static int failing() { return Helper.divide(); }
                @Offload static String world() throws Exception {
                    return System.getenv("UNITS") + new String(Fit.class.getResourceAsStream("/site.txt").readAllBytes());
                }

                public static void main(String[] args) throws Exception {
                    try (OffloadRuntime runtime = OffloadRuntime.start()) {
                        FitTasks tasks = FitTasks.on(runtime);
                        if (args[0].equals("loop")) {
                            runtime.checkpoint(runtime.restore(String.class).orElseGet(() -> tasks.world().join()));
                        } else if (args[0].equals("swap")) {
                            System.out.println(tasks.edited(1).join());
                            Files.copy(Path.of("new/Fit.class"), Path.of("Fit.class"), StandardCopyOption.REPLACE_EXISTING);
                            System.out.println(tasks.edited(2).join());
                        } else {
                            System.out.println(tasks.twice(tasks.edited(1)).join() + " " + tasks.same().join() + " "
                                    + tasks.failing().toCompletableFuture().exceptionally(failure -> -1).join());
                        }
                    }
                }
            }

            class Helper { static int divide() { int divisor = EDITED - 1; return 6 / divisor; } }
            """;

    private static final String RUN = "offload run -n 1 --no-progress --dir run ";

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void allThatHasChangedIsNamedInTwoLinesButWhatPlacesAJobIsNot() throws Exception {
        compile(".", 1);
        shell.run(
                0,
                "echo a | tee site.txt >mesh.txt; UNITS=m " + RUN
                        + "--jvm-flag=-Ddt=1 --rank-env MESH=1 --rank-env SLURM_JOB_ID=1 Fit loop mesh.txt");

        assertThat(refusalOf("UNITS=km " + RUN
                        + "--jvm-flag=-Ddt=2 --rank-env MESH=2 --rank-env SLURM_JOB_ID=2 Fit loop mesh.txt"))
                .endsWith("has changed: -Ddt, the rank-env MESH, the variable UNITS.");
        assertThat(refusalOf("echo b | tee site.txt >mesh.txt; UNITS=m " + RUN
                        + "--jvm-flag=-Ddt=1 --rank-env MESH=1 Fit loop"))
                .contains("the arguments of main", "the resource site.txt", "mesh.txt");
    }

    @Test
    void keepResultsRunsAgainWhatWasEditedAndWhatHadFailed() throws Exception {
        compile(".", 1);
        assertThat(shell.run(0, RUN + "Fit tasks").output()).isEqualTo("2 1 -1\n");
        compile(".", 3);

        Shell.Command resumed = shell.run(0, RUN + "--keep-results Fit tasks");

        assertThat(resumed.output()).isEqualTo("6 1 3\n");
        assertThat(resumed.errors()).contains("the code of Fit.edited has changed", "the failed tasks of Fit.failing");
    }

    @Test
    void aRankThatLoadsARecompiledClassGivesNoResult() throws Exception {
        compile(".", 1);
        compile("new", 3);

        Shell.Command mixed = shell.run(1, RUN + "--fault 'kill-rank at task-start of Fit.edited call 2' Fit swap");

        assertThat(mixed.output()).isEqualTo("1\n");
        assertThat(mixed.errors())
                .contains("Fit.class has changed while the run was going")
                .doesNotContain("\tat ");
    }

    private String refusalOf(String line) throws Exception {
        List<String> lines = shell.run(1, line).errors().lines().toList();
        assertThat(lines).hasSize(2).allMatch(text -> text.startsWith("offload: "));
        assertThat(lines.get(1)).contains("--fresh", "--keep-results");
        return lines.get(0);
    }

    private void compile(String folder, int edited) throws IOException {
        var source = Files.writeString(
                shell.folder().resolve("Fit.java"), PROGRAM.replace("EDITED", String.valueOf(edited)));
        String classes = shell.folder().resolve(folder).toString();
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:full",
                                "-cp",
                                System.getProperty("java.class.path"),
                                "-d",
                                classes,
                                source.toString()))
                .isZero();
    }
}
