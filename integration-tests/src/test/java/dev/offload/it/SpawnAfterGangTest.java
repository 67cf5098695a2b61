package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

/** Without the fifth of Open MPI's patches, a node that has held a gang's second member can start nothing more. */
class SpawnAfterGangTest {
    @Offload
    @Gang(2)
    static String node(TaskContext context) {
        return context.node();
    }

    @OffloadTest(modes = Mode.MPI, nodes = 2, ranks = 2, settings = "hosts=n2:2")
    void aNodeStartsARankAfterItHasHeldAGang(OffloadRuntime runtime, History history, @TempDir Path folder)
            throws IOException {
        assertThat(SpawnAfterGangTestTasks.on(runtime).node().join()).containsExactly("n2", "n2");

        runtime.resize(1);
        runtime.resize(2);

        WorkTasks tasks = WorkTasks.on(runtime);
        var both = List.of(tasks.waitForGo(folder, 0), tasks.waitForGo(folder, 1));
        Waits.until(() -> Work.waitingIn(folder).size() == 2);
        Work.go(folder);
        assertThat(both).map(task -> task.join().node()).containsExactly("n2", "n2");
        assertThat(history.hostStarts()).isOne();
    }
}
