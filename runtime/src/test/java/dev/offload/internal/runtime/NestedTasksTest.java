package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.internal.runtime.client.HostRuntime;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedTasksTest extends WithRuntime {
    private ParentsTasks parents;

    @Override
    void start(OffloadRuntime.Builder settings) {
        super.start(settings);
        parents = ParentsTasks.on(runtime);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aTreeOfCallsFinishesEvenUnderBackPressure(int ranks) {
        start(OffloadRuntime.builder().ranks(ranks).maxPending(2));
        List<Task<Integer>> trees =
                IntStream.range(0, 12).mapToObj(parents::fibonacci).toList();
        assertThat(trees.stream().map(Task::join)).containsExactly(0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89);
    }

    @Test
    void manyParentsAndManyChildrenFitOneRank() {
        start(1);
        List<Task<Integer>> all =
                IntStream.range(0, 500).mapToObj(i -> parents.descend(2)).toList();
        assertThat(parents.fanOut(3000).join()).isEqualTo(3000 * 3001 / 2);
        assertThat(all.stream().map(Task::join)).containsOnly(2);
    }

    @Test
    void depthIsBounded() {
        start(1);
        assertThat(parents.descend(64).join()).isEqualTo(64);
        assertThat(failureOf(parents.descend(65))).hasMessageContaining("tasks nest 64 deep at most");
    }

    @Test
    void aWaitingParentGivesUpItsRank() {
        start(2);
        Task<Integer> parent = parents.waitsFor("first", "gate");
        Probe.awaitEvent("gate");
        assertThat(tasks.square(4).join()).isEqualTo(16);
        Probe.open("gate");
        assertThat(parent.join()).isEqualTo(6);
    }

    @Test
    void aRetryKeepsTheChildrenThatSucceededAndRepeatsTheOthers() {
        start(2);
        assertThat(parents.retried().join()).isEqualTo(18);
        assertThat(Probe.events()).containsExactly("good", "good", "flaky", "flaky");
    }

    @Test
    void aChildsFailureIsItsParentsUnlessTheParentLooks() {
        start(1);
        assertThat(failureOf(parents.careless()))
                .hasMessageContaining("never asked for")
                .hasMessageContaining("the first time");
        assertThat(parents.careful().join())
                .contains("Parents.plus(…, 1) did not run, because task Parents.failsAtFirst");
        runtime.close();
    }

    @Test
    void cancellingAParentCancelsItsChildren() {
        start(2);
        Task<Integer> parent = parents.waitsFor("first", "gate");
        Probe.awaitEvent("gate");
        parent.cancel(false);
        Probe.awaitEvent("gate cancelled");
        assertThat(parents.descend(3).join()).isEqualTo(3);
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void aParentCanPollWaitForATimeAndCancel() {
        start(1);
        assertThat(parents.polls().join()).isTrue();
        runtime.resize(2);
        assertThat(parents.givesUp().join()).isTrue();
    }

    @Test
    void aSuspendedRunAsksItsTasksToSaveAndStartsNoOthers() {
        start(1);
        var unused = parents.savesWhenAsked();
        Task<Integer> queued = parents.noted("queued");
        Probe.awaitEvent("running");
        ((HostRuntime) runtime).suspend(Duration.ofMinutes(1));
        Probe.awaitEvent("should save: false");
        assertThat(queued.isDone()).isFalse();
    }
}
