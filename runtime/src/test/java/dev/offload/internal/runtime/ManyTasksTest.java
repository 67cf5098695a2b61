package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.launch.JvmFlags;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("soak")
@Timeout(value = 20, unit = TimeUnit.MINUTES)
class ManyTasksTest {
    @TempDir
    Path temp;

    @Test
    void tenMillionTasksRunInFlatMemory() throws Exception {
        // The heap is touched at the start, so that any growth is outside it. Growth inside it would exhaust it.
        Map<String, Long> figures = runInChildJvm(10_000_000, "-Xms512m", "-XX:+AlwaysPreTouch");

        assertThat(figures).containsEntry("executions", 10_000_000L);
        assertThat(figures.get("anonymousKiB.10000000") - figures.get("anonymousKiB.2000000"))
                .isLessThan(16 * 1024);
    }

    @Test
    void aMillionTasksAreAnsweredFromTheJournal() throws Exception {
        assertThat(runInChildJvm(1_000_000)).containsEntry("executions", 1_000_000L);

        assertThat(runInChildJvm(1_000_000)).containsEntry("executions", 0L);
    }

    private Map<String, Long> runInChildJvm(int count, String... heapFlags) throws Exception {
        List<String> command = new ArrayList<>(List.of(JvmFlags.javaCommand(), "-Xmx512m"));
        command.addAll(List.of(heapFlags));
        command.addAll(JvmFlags.all());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), ManyTasks.class.getName()));
        command.addAll(List.of(temp.resolve("run").toString(), Integer.toString(count)));
        Path output = temp.resolve("figures");
        Path errors = temp.resolve("errors");
        Process child = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            assertThat(child.waitFor()).as(Files.readString(errors)).isZero();
        } finally {
            child.destroyForcibly();
        }
        List<String> figures = Files.readAllLines(output);
        System.out.println(count + " tasks: " + figures);
        return figures.stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(figure -> figure[0], figure -> Long.valueOf(figure[1])));
    }
}
