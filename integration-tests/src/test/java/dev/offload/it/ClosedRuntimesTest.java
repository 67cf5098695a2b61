package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.OffloadRuntime;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A program that opens one runtime after another does not grow. */
class ClosedRuntimesTest {
    public static void main(String[] args) throws IOException {
        List<WeakReference<OffloadRuntime>> closed = new ArrayList<>(List.of(useOne()));
        Footprint afterOne = Footprint.ofThisProcess();
        for (int i = 0; i < 3; i++) {
            closed.add(useOne());
        }
        await().atMost(Duration.ofSeconds(30)).pollInSameThread().untilAsserted(() -> {
            System.gc();
            assertThat(closed).allMatch(runtime -> runtime.refersTo(null));
            assertThat(Files.readAllLines(Path.of("/proc/self/maps")))
                    .noneMatch(
                            line -> line.contains("osc_sm.") || line.contains(args[0]) || line.contains("/tallies/"));
            Footprint now = Footprint.ofThisProcess();
            assertThat(now.descriptors()).isLessThanOrEqualTo(afterOne.descriptors());
            assertThat(now.threads()).isLessThanOrEqualTo(afterOne.threads());
        });
    }

    private static WeakReference<OffloadRuntime> useOne() {
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            assertThat(WorkTasks.on(runtime).square(3).join()).isEqualTo(9);
            return new WeakReference<>(runtime);
        }
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1)
    void aClosedRuntimeKeepsNoMemoryMappingDescriptorOrThread(Harness harness) {
        harness.program(ClosedRuntimesTest.class, harness.runFolder().toString())
                .run()
                .assertSucceeded();
    }
}
