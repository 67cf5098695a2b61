package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import mpi.Intracomm;
import mpi.MPIException;
import org.junit.jupiter.api.Tag;

/** Gangs across nodes, every other one with its first member away from the host. Unpatched, most of those hang. */
class GangChurnTest {
    private static final int RESIZES = Boolean.getBoolean("soak") ? 60 : 6;

    @Offload
    @Gang(value = 3, min = 3, max = 4, inhibitor = "1h")
    static int alternates(TaskContext context, int resizes) throws MPIException {
        GangMember gang = context.gang();
        for (int i = gang.firstIteration(); i < resizes; i++) {
            gang.requestSize(4 - i % 2);
            gang.beginIteration(i);
            context.require(Intracomm.class).barrier();
        }
        return context.attempt();
    }

    @OffloadTest(modes = Mode.MPI, ranks = 4, nodes = 3)
    @Tag("soak")
    void everySpawnReturns(OffloadRuntime runtime, History history) {

        assertThat(GangChurnTestTasks.on(runtime).alternates(RESIZES).join()).containsOnly(RESIZES + 1);
        assertThat(history.hostStarts()).isOne();
    }
}
