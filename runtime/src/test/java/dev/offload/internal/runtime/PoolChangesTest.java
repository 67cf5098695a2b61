package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PoolChangesTest extends WithRuntime {
    private CellsTasks cells;
    private int gates;

    @Override
    void start(OffloadRuntime.Builder settings) {
        super.start(settings);
        cells = CellsTasks.on(runtime);
    }

    /** The numbers of this many ranks that run at the same time. */
    private Set<Integer> ranksAtOnce(int count) {
        String gate = "together " + ++gates;
        List<Task<Integer>> all =
                IntStream.range(0, count).mapToObj(i -> cells.rankAfter(gate)).toList();
        Probe.eventually().until(() -> Collections.frequency(Probe.events(), gate) == count);
        Probe.open(gate);
        return all.stream().map(Task::join).collect(Collectors.toSet());
    }

    @Test
    void migrationMovesTheDataAndRecomputesNothing() {
        start(3);
        Resident<double[]> data = runtime.resident(new double[300_000]);
        int rank = cells.add(data, 1).join();
        for (int move = 0; move < 4; move++) {
            runtime.migrate(rank, (rank + 1) % 3);
            int next = cells.add(data, 1).join();
            assertThat(next).isEqualTo((rank + 1) % 3);
            rank = next;
        }
        assertThat(data.read()).containsOnly(5);
        assertThat(Collections.frequency(Probe.events(), "add 1.0")).isEqualTo(5);
    }

    @Test
    void migrationWaitsForARunningWriterWhileOtherRanksGoOn() {
        start(2);
        Resident<double[]> data = runtime.resident(new double[1]);
        int from = cells.add(data, 1).join();
        Task<Void> writer = cells.addAfter(data, "gate");
        Probe.awaitEvent("gate");
        CompletableFuture<Void> migration = CompletableFuture.runAsync(() -> runtime.migrate(from, 1 - from));
        assertThat(tasks.square(3).join()).isEqualTo(9);
        assertThat(migration).isNotDone();
        Probe.open("gate");
        migration.join();
        writer.join();
        assertThat(cells.add(data, 1).join()).isEqualTo(1 - from);
        assertThat(data.read()).containsExactly(3);
    }

    @Test
    void aRankMovesToANodeThatHasNoneAndADrainedNodeIsLeftAlone() {
        start(OffloadRuntime.builder().ranks(1).hosts("a:1,b:1,c:1"));
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.add(data, 1).join();
        runtime.migrate(0, "C");
        assertThat(cells.node().join()).isEqualTo("c");
        runtime.drain("c");
        runtime.drain("a");
        assertThat(cells.node().join()).isEqualTo("b");
        assertThatThrownBy(() -> runtime.drain("b")).hasMessage("node b is the last one in use");
        assertThat(data.read()).containsExactly(1);
        assertThat(Probe.events()).containsExactly("add 1.0");
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void wrongOrdersAreRefusedByName() {
        start(OffloadRuntime.builder().ranks(2).minRanks(2).maxRanks(9).hosts("a:2,b:2"));
        assertThatThrownBy(() -> runtime.migrate(0, 7)).hasMessage("there is no rank 7. The ranks are [0, 1]");
        assertThatThrownBy(() -> runtime.migrate(0, 0)).hasMessageContaining("to itself");
        assertThatThrownBy(() -> runtime.drain("z")).hasMessage("there is no node z. The nodes are [a, b]");
        assertThatThrownBy(() -> runtime.resize(1)).hasMessageContaining("min-ranks is 2");
        assertThatThrownBy(() -> runtime.resize(10)).hasMessageContaining("max-ranks is 9");
        assertThatThrownBy(() -> runtime.resize(5)).hasMessageContaining("have 4 slots");
    }

    @Test
    void thePoolShrinksAndGrowsUnderLoadAndNoTaskIsCharged() {
        start(4);
        List<Resident<double[]>> all = IntStream.range(0, 6)
                .mapToObj(i -> runtime.resident(new double[100]))
                .toList();
        List<Task<Integer>> load = new ArrayList<>();
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < 60; i++) {
                load.add(cells.add(all.get(i % 6), 1));
                load.add(tasks.square(i));
            }
            runtime.resize(1);
            runtime.resize(4);
        }
        load.forEach(Task::join);
        assertThat(all).allSatisfy(data -> assertThat(data.read()).containsOnly(100));
        assertThat(Collections.frequency(Probe.events(), "add 1.0")).isEqualTo(600);
        assertThat(ranksAtOnce(4)).containsExactlyInAnyOrder(0, 1, 2, 3);
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void aRankThatLeavesFinishesItsTaskAndTakesNoOther() {
        start(2);
        List<Task<Integer>> running = List.of(cells.rankAfter("gate"), cells.rankAfter("gate"));
        Probe.eventually().until(() -> Probe.events().size() == 2);
        runtime.resize(1);
        Probe.open("gate");
        assertThat(running.stream().map(Task::join)).containsExactlyInAnyOrder(0, 1);
        assertThat(IntStream.range(0, 50).mapToObj(i -> cells.rankAfter("gate")).toList().stream()
                        .map(Task::join))
                .containsOnly(0);
    }
}
