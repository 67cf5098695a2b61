package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.internal.common.launch.LaunchFolder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SeedsTest extends WithRunFolder {
    /** Its result is not kept, so that a resumed run shows the seed that it has made. */
    @Offload(keepResult = false)
    static long seed(TaskContext context, int sample) {
        return context.seed();
    }

    @Offload
    @Gang(2)
    static long member(TaskContext context) {
        return context.seed();
    }

    @Offload
    static List<Long> parent(TaskContext context, String gate) throws InterruptedException {
        Probe.stopAt(gateOf(gate));
        SeedsTestTasks tasks = SeedsTestTasks.on(context);
        return List.of(context.seed(), tasks.seed(1).join(), tasks.seed(1).join());
    }

    @Test
    void callsMembersAndRuntimesDrawOtherSeeds() throws Exception {
        List<Long> seeds = asProgram(0, runtime -> {
            List<Long> drawn = new ArrayList<>(draw(runtime, 1, 1, 2));
            drawn.addAll(SeedsTestTasks.on(runtime).member().join());
            try (OffloadRuntime second = OffloadRuntime.builder().ranks(1).start()) {
                drawn.addAll(draw(second, 1, 1, 2));
            }
            return drawn;
        });

        assertThat(seeds).hasSize(8).doesNotHaveDuplicates();
    }

    @Test
    void aSeedComesOfTheCallAndTheSettingAndNotOfItsPlaceInTheRun() throws Exception {
        List<Long> first = asProgram(0, runtime -> draw(runtime, 1, 2));

        assertThat(asProgram(0, runtime -> draw(runtime, 2, 1))).containsExactly(first.get(1), first.get(0));
        assertThat(asProgram(0, runtime -> draw(runtime, 3, 4))).doesNotContainAnyElementsOf(first);
        assertThat(asProgram(-7, runtime -> draw(runtime, 1, 2))).doesNotContainAnyElementsOf(first);
    }

    @Test
    void childrenDrawTheSameWhicheverParentCallsFirst() throws Exception {
        List<Long> seeds = asProgram(0, runtime -> parents(runtime, "a", "b"));
        Probe.open("second run");

        assertThat(seeds).hasSize(6).doesNotHaveDuplicates();
        assertThat(asProgram(0, runtime -> parents(runtime, "b", "a"))).isEqualTo(seeds);
    }

    @Test
    void aResumedRunDrawsWhatItDrewAndNoCheckpointRepeatsASeed() throws Exception {
        List<Long> drawn = new ArrayList<>();
        runAndCrash((runtime, tasks) -> {
            for (int round = 0; round < 3; round++) {
                runtime.checkpoint("always the same");
                drawn.addAll(draw(runtime, 1, 1));
            }
        });
        assertThat(drawn).hasSize(6).doesNotHaveDuplicates();

        run((runtime, tasks) -> {
            runtime.restore(String.class);
            assertThat(draw(runtime, 1, 1)).isEqualTo(drawn.subList(4, 6));
            runtime.checkpoint("always the same");
            assertThat(draw(runtime, 1, 1)).doesNotContainAnyElementsOf(drawn);
        });
    }

    @Test
    void aResumeWithAnotherSettingIsRefused() throws Exception {
        runAndCrash(squares(1));

        assertThatThrownBy(() -> run(settings().seed(5), squares(1))).hasMessageContaining("the setting seed");
    }

    private static String gateOf(String parent) {
        return parent + Probe.isOpen("second run");
    }

    private static List<Long> draw(OffloadRuntime runtime, int... samples) {
        List<Long> seeds = new ArrayList<>();
        for (int sample : samples) {
            seeds.add(SeedsTestTasks.on(runtime).seed(sample).join());
        }
        return seeds;
    }

    private static List<Long> parents(OffloadRuntime runtime, String first, String second) {
        Task<List<Long>> a = SeedsTestTasks.on(runtime).parent("a");
        Task<List<Long>> b = SeedsTestTasks.on(runtime).parent("b");
        // Each on a rank of its own, or the one that waits at its gate would hold the other up.
        List.of(gateOf(first), gateOf(second)).forEach(Probe::awaitEvent);
        Probe.open(gateOf(first));
        (first.equals("a") ? a : b).join();
        Probe.open(gateOf(second));
        List<Long> seeds = new ArrayList<>(a.join());
        seeds.addAll(b.join());
        return seeds;
    }

    /** Under a launcher, which counts runtimes from 1 as a new JVM does. */
    private List<Long> asProgram(long setting, Function<OffloadRuntime, List<Long>> main) throws Exception {
        Launch launch = new Launch(new LaunchFolder(Files.createTempDirectory(temp, "launch")), Map.of(), null);
        FutureTask<List<Long>> program = new FutureTask<>(() -> {
            launch.installForThread();
            try (OffloadRuntime runtime =
                    OffloadRuntime.builder().ranks(2).seed(setting).start()) {
                return main.apply(runtime);
            }
        });
        new Thread(program).start();
        return program.get();
    }
}
