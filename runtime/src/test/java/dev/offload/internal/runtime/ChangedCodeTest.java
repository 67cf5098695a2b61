package dev.offload.internal.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import dev.offload.spi.TaskSubmitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class ChangedCodeTest extends WithRunFolder {
    /** Stands for one method in two builds, which differ in its version. */
    static final class Versioned implements TaskInvoker {
        static Task<Integer> call(OffloadRuntime runtime, int version) {
            TaskOptions defaults =
                    TaskOptions.none().withRetries(0).withMaxRankDeaths(3).withKeepResult(true);
            TaskMethod method = new TaskMethod(Versioned.class, version, "Model.fit", "Model.fit()", version, defaults);
            return TaskSubmitter.of(runtime).submit(method, TaskOptions.none(), new Object[0]);
        }

        @Override
        public Object invoke(int index, TaskContext context, Object[] arguments) {
            Probe.note("version " + index);
            return index;
        }
    }

    @Test
    void changedClassesAreRefusedWithBothWaysOn() throws Exception {
        runAndChangeAClass();

        assertRefused();
        assertThat(run(settings().fresh(true), squares(1)).ran()).containsExactly("square 0");
    }

    @Test
    void keepResultsAcceptsTheChangeForGood() throws Exception {
        runAndChangeAClass();

        assertThat(run(settings().keepResults(true), squares(1)).ran()).isEmpty();
        assertThat(run(squares(1)).ran()).isEmpty();
    }

    @Test
    void losingTheDigestsFileDoesNotHideAChange() throws Exception {
        runAndChangeAClass();
        Files.delete(dir.resolve("class-path"));

        assertRefused();
    }

    @Test
    void aRunWithoutCallsHasNothingToRefuse() throws Exception {
        runAndCrash(squares(0));
        Files.writeString(classes.resolve("Model.class"), "new");

        assertThat(run(squares(1)).notices()).isEmpty();
    }

    @Test
    void aJarMayBeMovedAndRebuiltButNotChanged() throws Exception {
        setClassPath(writeJar("first.jar", "Built-At: monday", "code"));
        runAndCrash(squares(1));

        setClassPath(writeJar("second.jar", "Built-At: tuesday", "code"));
        assertThat(run(squares(1)).ran()).isEmpty();

        setClassPath(writeJar("second.jar", "Built-At: tuesday", "other code"));
        assertRefused();
    }

    @Test
    void codeThatAManifestPointsToCounts() throws Exception {
        setClassPath(writeJar("app.jar", "Class-Path: absent.jar app.jar classes/", "code"));

        runAndChangeAClass();

        assertRefused();
    }

    @Test
    void aRunMayWriteInsideAFolderOfItsClassPath() throws Exception {
        dir = classes.resolve("runs/a");
        runAndCrash(squares(1));
        Files.writeString(classes.resolve("image.png"), "output");

        assertThat(run(squares(1)).ran()).isEmpty();
    }

    @Test
    void aNewVersionDiscardsItsMethodsResultsAndWhatWasMadeFromThem() throws Exception {
        IntFunction<Main> withVersion = version -> (runtime, tasks) -> {
            tasks.square(10).join();
            assertThat(tasks.square(Versioned.call(runtime, version)).join()).isEqualTo(version * version);
        };
        runAndCrash(withVersion.apply(1));

        assertThat(runAndCrash(withVersion.apply(1)).ran()).isEmpty();
        assertThat(run(withVersion.apply(2)).ran()).containsExactly("version 2", "square 2");
    }

    private void runAndChangeAClass() throws Exception {
        Files.writeString(classes.resolve("Model.class"), "old");
        runAndCrash(squares(1));
        Files.writeString(classes.resolve("Model.class"), "new");
    }

    private void assertRefused() {
        assertThatThrownBy(() -> run(squares(1)))
                .isInstanceOf(OffloadException.class)
                .hasMessageContainingAll("class path's contents have changed", "--fresh", "--keep-results");
    }

    private String writeJar(String name, String manifestLine, String code) throws IOException {
        Path jar = temp.resolve(name);
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry("META-INF/MANIFEST.MF"));
            out.write(("Manifest-Version: 1.0\n" + manifestLine + "\n").getBytes(UTF_8));
            out.putNextEntry(new ZipEntry("Main.class"));
            out.write(code.getBytes(UTF_8));
        }
        return jar.toString();
    }
}
