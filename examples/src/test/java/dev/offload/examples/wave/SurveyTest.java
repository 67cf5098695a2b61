package dev.offload.examples.wave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.TaskContext;
import dev.offload.internal.api.TreeReduction;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SurveyTest {
    private static final Grid EARTH = Grid.of(28, 24, (x, z) -> z < 15 ? 1800 : 2400);
    private static final int RANK = 3;
    private static final int KILLED_BY_SIGKILL = 128 + 9;

    @Test
    void theSequentialRunAddsInTheOrderOfTheRuntimesTree() {
        List<Grid> shots = IntStream.rangeClosed(1, 7)
                .mapToObj(shot -> Survey.migrate(attempt(1), EARTH, shot, 7, false))
                .toList();
        Grid asTree = TreeReduction.reduce(shots.iterator(), Survey::add);
        Grid inTurn = shots.stream().reduce(Survey::add).orElseThrow();

        Grid sequential = Survey.stackSequentially(EARTH, 7);

        assertThat(sequential.hasSameBitsAs(asTree)).isTrue();
        assertThat(sequential.hasSameBitsAs(inTurn)).isFalse();
    }

    @Test
    void theFirstAttemptOfAKillingShotEndsItsProcess() throws Exception {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classPath = System.getProperty("java.class.path");
        Process rank = new ProcessBuilder(java.toString(), "-XX:-UsePerfData", "-cp", classPath, Doomed.class.getName())
                .start();
        try {
            assertThat(rank.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(rank.exitValue()).isEqualTo(KILLED_BY_SIGKILL);
        } finally {
            rank.destroyForcibly();
        }
    }

    @Test
    void itsReplayGivesTheImageOfAnUndisturbedShot() {
        Grid replay = Survey.migrate(attempt(2), EARTH, 1, 1, true);

        assertThat(replay.hasSameBitsAs(Survey.stackSequentially(EARTH, 1))).isTrue();
    }

    private static TaskContext attempt(int attempt) {
        return (TaskContext) Proxy.newProxyInstance(
                TaskContext.class.getClassLoader(),
                new Class<?>[] {TaskContext.class},
                (proxy, method, arguments) -> method.getName().equals("attempt") ? attempt : RANK);
    }

    static final class Doomed {
        private Doomed() {}

        public static void main(String[] arguments) {
            Survey.migrate(attempt(1), EARTH, 1, 1, true);
        }
    }
}
