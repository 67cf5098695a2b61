package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import dev.offload.TaskOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ResidentsTest extends WithRuntime {
    private CellsTasks cells;

    @Override
    void start(OffloadRuntime.Builder settings) {
        super.start(settings);
        cells = CellsTasks.on(runtime);
    }

    @Test
    void writersRunInCallOrderWhereTheDataIs() {
        start(3);
        double[] given = {0, 10};
        Resident<double[]> data = runtime.resident(given);
        given[0] = 99;
        List<Task<Integer>> ranks =
                IntStream.range(0, 50).mapToObj(i -> cells.add(data, i)).toList();
        assertThat(data.read()).containsExactly(1225, 1235);
        assertThat(ranks.stream().map(Task::join).distinct()).hasSize(1);
        assertThat(Probe.events())
                .isEqualTo(IntStream.range(0, 50)
                        .mapToObj(i -> "add " + (double) i)
                        .toList());
    }

    @Test
    void readersRunSideBySideAndTheNextWriterWaitsForThem() {
        start(3);
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.add(data, 1).join();
        Task<Double> one = cells.firstAfter(data, "one");
        Probe.awaitEvent("one");
        Task<Double> two = cells.firstAfter(data, "two");
        Task<Integer> writer = cells.add(data, 2);
        Probe.awaitEvent("two");
        Probe.open("one");
        assertThat(one.join()).isEqualTo(1);
        assertThat(tasks.square(2).join()).isEqualTo(4);
        assertThat(writer.isDone()).isFalse();
        Probe.open("two");
        assertThat(two.join()).isEqualTo(1);
        assertThat(data.read()).containsExactly(3);
    }

    @Test
    void aValueThatIsOnlyReadTravelsOnceToEachRank() {
        start(2);
        Resident<Cells.Traveller> model = runtime.resident(new Cells.Traveller());
        List<Task<Integer>> shots =
                IntStream.range(0, 40).mapToObj(i -> cells.visit(model, "gate")).toList();
        Probe.eventually().until(() -> Collections.frequency(Probe.events(), "gate") == 2);
        Probe.open("gate");
        assertThat(shots.stream().map(Task::join).distinct()).hasSize(2);
        assertThat(Collections.frequency(Probe.events(), "arrived")).isEqualTo(2);
    }

    @Test
    void anOutArrayStartsAsZerosAndOneResidentCanFillTwoParameters() {
        start(2);
        Resident<double[]> data = runtime.resident(new double[] {5, 5});
        assertThat(cells.fill(data, 3).join()).isZero();
        cells.addTo(data, data).join();
        assertThat(data.read()).containsExactly(6, 6);
    }

    @Test
    void aFailedWriterFailsWhatFollowsUntilTheProgramKnowsAndThenLeavesNoTrace() {
        start(2);
        Resident<double[]> data = runtime.resident(new double[2]);
        cells.increase(data, 1).join();
        Task<Void> spoiler = cells.spoil(data, 1);
        Task<Integer> follower = cells.add(data, 10);
        assertThatThrownBy(data::read).isInstanceOf(TaskFailedException.class).hasMessageContaining("half done");
        assertThat(data.read()).containsExactly(1, 1);
        assertThat(failureOf(spoiler).remoteMessage()).isEqualTo("half done");
        assertThat(failureOf(follower)).hasMessageContaining("did not run");
        cells.add(data, 2).join();
        assertThat(data.read()).containsExactly(3, 3);
    }

    @Test
    void aRetryStartsFromTheWholeVersion() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[2]);
        cells.add(data, 1).join();
        cells.with(TaskOptions.none().withRetries(2)).spoil(data, 2).join();
        assertThat(data.read()).containsExactly(101, 101);
    }

    @Test
    void aCancelledWriterLeavesNoTrace() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.add(data, 1).join();
        Task<Void> writer = cells.addAfter(data, "gate");
        Probe.awaitEvent("gate");
        assertThat(writer.cancel(false)).isTrue();
        Probe.open("gate");
        assertThat(data.read()).containsExactly(1);
    }

    @Test
    void aSaveIncludesWhatTheTaskHasWritten() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.countToTen(data).join();
        assertThat(data.read()).containsExactly(10);
    }

    @Test
    void aVersionThatCannotBeRebuiltFailsItsUsersByName() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[2]);
        cells.addOnce(data).join();
        cells.add(data, 1).join();
        failureOf(cells.spoil(data, 1));
        assertThat(failureOf(cells.first(data)))
                .hasMessageContaining(
                        "needs a resident that was lost, and cannot be rebuilt, because task Cells.addOnce")
                .hasMessageContaining("not again");
        assertThatThrownBy(data::read).hasMessageContaining("cannot be rebuilt");
    }

    @Test
    void aValueThatCanNoLongerBeSerializedIsReported() {
        start(1);
        Resident<List<Object>> list = runtime.resident(new ArrayList<>());
        cells.append(list, "text").join();
        assertThat(list.read()).containsExactly("text");
        cells.append(list, "a thread").join();
        assertThatThrownBy(list::read)
                .hasMessageContaining("cannot leave its rank")
                .hasMessageContaining("Thread");
    }

    @Test
    void aWriteToAnInValueIsCaughtAndUndone() {
        start(OffloadRuntime.builder().ranks(1).checkReads(true));
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.add(data, 4).join();
        assertThat(failureOf(cells.scribble(data))).hasMessageContaining("changed a resident that it takes as @In");
        assertThat(cells.first(data).join()).isEqualTo(4);
    }

    @Test
    void aRankOverItsBudgetEvictsToTheHostAndNothingIsRecomputed() {
        start(OffloadRuntime.builder().ranks(1).residentMemory(20_000));
        Resident<Cells.Traveller> model = runtime.resident(new Cells.Traveller());
        List<Resident<double[]>> all = IntStream.range(0, 5)
                .mapToObj(i -> runtime.resident(new double[1000]))
                .toList();
        Probe.open("open");
        for (int round = 0; round < 3; round++) {
            cells.visit(model, "open").join();
            all.forEach(data -> cells.add(data, 1).join());
        }
        assertThat(all).allSatisfy(data -> assertThat(data.read()).containsOnly(3));
        assertThat(Collections.frequency(Probe.events(), "add 1.0")).isEqualTo(15);
        assertThat(Collections.frequency(Probe.events(), "arrived")).isEqualTo(3);
    }

    @Test
    void aBufferParameterMapsTheArray() {
        start(2);
        Resident<double[]> data = runtime.resident(new double[100_000]);
        assertThat(cells.mapped(data).join()).isEqualTo("true true 100000 0.0");
        cells.add(data, 7).join();
        assertThat(cells.mapped(data).join()).isEqualTo("true true 100000 7.0");
    }

    @Test
    void tasksThatWereCalledOutliveTheHandle() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[] {8});
        Task<Double> reader = cells.firstAfter(data, "gate");
        data.close();
        data.close();
        Probe.open("gate");
        assertThat(reader.join()).isEqualTo(8);
        assertThatThrownBy(data::read).hasMessage("the resident is closed");
        assertThatThrownBy(() -> cells.first(data)).hasMessage("the resident is closed");
    }

    @Test
    void aResidentBelongsToOneRuntimeAndCannotBeInsideAValue() {
        start(1);
        try (OffloadRuntime other = OffloadRuntime.builder().ranks(1).start()) {
            Resident<double[]> foreign = other.resident(new double[1]);
            assertThatThrownBy(() -> cells.first(foreign)).hasMessageContaining("another runtime");
            assertThatThrownBy(() -> other.resident(List.of(foreign))).hasMessageContaining("marked @In");
        }
    }

    @Test
    void plainTasksAndResidentTasksDoNotStarveEachOther() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[1]);
        Task<Integer> blocker = cells.rankAfter("gate");
        Probe.awaitEvent("gate");
        Task<Integer> early = cells.add(data, 1);
        Task<Integer> between = cells.rankAfter("between");
        Task<Integer> late = cells.add(data, 2);
        Probe.open("between");
        Probe.open("gate");
        List.of(blocker, early, between, late).forEach(Task::join);
        assertThat(Probe.events()).containsExactly("gate", "add 1.0", "between", "add 2.0");
    }
}
