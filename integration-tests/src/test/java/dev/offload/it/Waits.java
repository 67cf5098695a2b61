package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;

/** Conditions, and real signals. */
final class Waits {
    private Waits() {}

    static void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(90))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .dontCatchUncaughtExceptions()
                .until(condition);
    }

    /** For a pause that is itself the fault, or the subject of a test. */
    static void throughout(Duration time, Callable<Boolean> condition) {
        await().during(time)
                .atMost(time.plusSeconds(2))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .until(condition);
    }

    static void signal(String name, ProcessHandle process) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
