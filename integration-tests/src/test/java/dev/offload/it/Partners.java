package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.internal.transport.RankStarter;
import dev.offload.internal.transport.TransportProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * A program for several hosts: {@code Partners [WORD...]}. In each of four steps every host computes a square, and all
 * add theirs up and take a checkpoint. Host 1 then computes one more, alone. The words add to that.
 */
final class Partners {
    private Partners() {}

    record State(int step, int sum) {}

    public static void main(String[] args) throws IOException {
        List<String> words = List.of(args);
        if (words.contains("throw-early") && "1".equals(System.getenv("OMPI_COMM_WORLD_RANK"))) {
            throw new IllegalStateException("too early");
        }
        int host;
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            host = runtime.hostIndex();
            WorkTasks tasks = WorkTasks.on(runtime);
            State state = runtime.restore(State.class).orElse(new State(0, 0));
            if (words.contains("misuse") && state.step() == 0) {
                misuse(runtime, tasks.square(0));
            }
            System.out.println("host " + host + " of " + runtime.hostCount() + " starts at step " + state.step());
            while (state.step() < 4) {
                if (state.step() == 2) {
                    pause(runtime, words);
                }
                int part = tasks.square(10 * host + state.step()).join();
                state = new State(state.step() + 1, state.sum() + sum(runtime, part));
                runtime.checkpoint(state);
            }
            if (host == 1) {
                Waits.until(() -> Files.exists(Path.of("closed-0")));
                runtime.resize(2);
                assertThat(tasks.square(5).join()).isEqualTo(25);
                runtime.checkpoint(state);
            }
            System.out.println("host " + host + " has " + state.sum());
        }
        Files.writeString(Path.of("closed-" + host), "");
    }

    private static int sum(OffloadRuntime runtime, int part) {
        return runtime.withMpi(Intracomm.class, hosts -> {
            int[] sum = {part};
            hosts.allReduce(sum, 1, MPI.INT, MPI.SUM);
            return sum[0];
        });
    }

    /** Each host's rank waits for a "go" in a folder of that host's. */
    private static void pause(OffloadRuntime runtime, List<String> words) throws IOException {
        int host = runtime.hostIndex();
        if (words.contains("wait")) {
            Path folder = Files.createDirectories(Path.of("wait-" + host)).toAbsolutePath();
            Files.writeString(
                    folder.resolve("host"),
                    String.valueOf(ProcessHandle.current().pid()));
            WorkTasks.on(runtime).waitForGo(folder, 0).join();
        }
        if (words.contains("throw") && host == 1) {
            throw new IllegalStateException("host 1 gives up");
        }
        if (words.contains("throw-inside")) {
            runtime.withMpi(Intracomm.class, hosts -> {
                assertThat(host).as("the host that enters the barrier").isZero();
                hosts.barrier();
                return host;
            });
        }
    }

    /** None of this may leave the hosts out of step. */
    private static void misuse(OffloadRuntime runtime, Task<Integer> task) {
        boolean last = runtime.hostIndex() == runtime.hostCount() - 1;
        assertThatThrownBy(() -> runtime.withMpi(String.class, String::length))
                .hasMessage("withMpi lends an mpi.Intracomm, not java.lang.String");
        assertThatThrownBy(() -> runtime.withMpi(Intracomm.class, hosts -> last ? task.join() : 0))
                .hasMessageContaining("a task cannot be used inside withMpi");
        assertThatThrownBy(() -> runtime.withMpi(Intracomm.class, hosts -> hosts.recv(new int[1], 1, MPI.INT, 99, 0)))
                .isInstanceOf(OffloadException.class)
                .hasCauseInstanceOf(MPIException.class);
        if (runtime.hostCount() > 1) {
            assertThatThrownBy(last ? () -> runtime.checkpoint("early") : () -> sum(runtime, 0))
                    .hasMessageContainingAll("calls checkpoint", "calls withMpi");
        }
        int rank = runtime.withMpi(Intracomm.class, hosts -> {
            RankStarter<?> starter = TransportProvider.find().starter();
            long beats = starter.heartbeats();
            // The watchdog goes by these.
            Waits.until(() -> starter.heartbeats() > beats + 1);
            return hosts.getRank();
        });
        assertThat(rank).isEqualTo(runtime.hostIndex());
    }
}
