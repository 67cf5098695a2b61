package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Distribution;
import dev.offload.GangSize;
import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskOptions;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GangsTest extends WithRuntime {
    /** An array of so many elements goes through the stores. */
    private static final int LARGE = 300_000;

    private static final Distribution[] PATTERNS = {
        Distribution.block(),
        Distribution.block(4),
        Distribution.blockCyclic(1),
        Distribution.blockCyclic(3),
        Distribution.replicated(),
        (length, member, size) ->
                IntStream.range(0, length).map(i -> length - 1 - i).filter(i -> Math.floorMod(i * i, size) == member)
    };

    private CrewsTasks crews;

    @Override
    void start(OffloadRuntime.Builder settings) {
        super.start(settings);
        crews = CrewsTasks.on(runtime);
    }

    private CrewsTasks ofSize(int size) {
        return crews.with(TaskOptions.none().withGang(GangSize.of(size)));
    }

    private static void awaitSizes(String... sizes) {
        Probe.eventually()
                .until(() -> Probe.events().stream()
                        .filter(event -> event.startsWith("size"))
                        .toList()
                        .equals(List.of(sizes)));
    }

    @Test
    void theCallerGetsEachMembersResultAndTheGangIsKept() {
        start(3);
        List<String> first = crews.whoAmI().join();
        assertThat(first).map(member -> member.substring(0, 3)).containsExactly("0/2", "1/2");
        assertThat(crews.whoAmI().join()).isEqualTo(first);
        assertThat(ofSize(3).whoAmI().join()).hasSize(3);
    }

    @Test
    void inputsAreBroadcastOrDistributed() {
        start(2);
        int[] values = {1, 2, 3, 4, 5};
        assertThat(crews.partOf(Input.distributed(values, Distribution.blockCyclic(2)), Input.of(values))
                        .join())
                .containsExactly(new int[] {1, 2, 5, 5}, new int[] {3, 4, 5});
        assertThatThrownBy(() -> tasks.square(Input.distributed(3, Distribution.block())))
                .hasMessageContaining("primitive array");
    }

    @Test
    void largeInputsAndResultsGoFromGangToGang() {
        start(2);
        Input<int[]> values = Input.distributed(IntStream.range(0, LARGE).toArray(), Distribution.blockCyclic(1));
        Task<List<int[]>> first = crews.partOf(values, runtime.resident(new int[LARGE + 1]));
        int[] ofSecond =
                crews.partOf(Input.part(first, 1), Input.part(first, 0)).join().get(0);
        assertThat(ofSecond).startsWith(1, 3, 5).endsWith(LARGE - 1, LARGE + 1, LARGE / 2 + 1);
    }

    @Test
    void eachMemberGetsItsOwnSaveBackWhateverItsSize() {
        start(2);
        assertThat(crews.savesUnevenly(LARGE).join()).containsExactly(LARGE, 1);
    }

    @Test
    void aGangThatCanNeverFitFailsWhileOthersRun() {
        start(2);
        Task<List<Integer>> running = crews.waitAt("gate");
        assertThat(failureOf(ofSize(3).whoAmI())).hasMessageContaining("needs a gang of 3 ranks, and the run has 2");
        Probe.open("gate");
        assertThat(running.join()).containsExactly(1, 1);
    }

    @Test
    void aGangTakesItsSlotsAndLaterTasksDoNotStarveIt() {
        start(2);
        CellsTasks cells = CellsTasks.on(runtime);
        Task<Integer> early = cells.rankAfter("early");
        Probe.awaitEvent("early");
        Task<List<Integer>> gang = crews.waitAt("gang");
        Probe.open("late");
        List<Task<Integer>> late =
                IntStream.range(0, 20).mapToObj(i -> cells.rankAfter("late")).toList();
        Probe.open("early");
        Probe.eventually().until(() -> Probe.events().size() >= 3);
        assertThat(Probe.events()).containsExactly("early", "gang", "gang");
        Probe.open("gang");
        Stream.concat(Stream.of(early, gang), late.stream()).forEach(Task::join);
    }

    @Test
    void anExceptionHaltsTheOthersAndARetryStartsFromTheCommonSave() {
        start(3);
        assertThat(failureOf(crews.stumbles(1)).remoteMessage()).isEqualTo("member 1");
        assertThat(crews.with(TaskOptions.none().withRetries(2)).stumbles(2).join())
                .containsExactly(2, 22, 42);
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void aGangThatTimesOutOrIsCancelledFreesItsSlots() {
        start(2);
        assertThat(failureOf(crews.with(TaskOptions.none().withTimeout(Duration.ofMillis(50)))
                        .waitAt("timeout")))
                .hasMessageContaining("timed out");
        Task<List<Integer>> gang = crews.waitAt("cancel");
        Probe.awaitEvent("cancel");
        assertThat(gang.cancel(false)).isTrue();
        assertThat(crews.whoAmI().join()).hasSize(2);
    }

    /** The gang goes from each of the sizes 1 to 9 to each other one. */
    @Test
    void everyPatternCarriesEveryArrayBetweenAnyTwoSizes() {
        start(9);
        SplittableRandom random = new SplittableRandom(6);
        int[] lengths = {0, 1, 2, 9, random.nextInt(10, 40), random.nextInt(40, 400)};
        int[] sizes = IntStream.rangeClosed(1, 9)
                .flatMap(a -> IntStream.range(1, a).flatMap(b -> IntStream.of(a, b, a)))
                .toArray();
        List<int[]> last = crews.carries(PATTERNS, lengths, sizes).join();
        assertThat(last).hasSize(9);
        assertThat(last.get(0)[1]).isGreaterThan(9 * 8);
    }

    @Test
    void largeCheckpointsGoFromSizeToSizeThroughTheStores() {
        start(3);
        assertThat(crews.carries(PATTERNS, new int[] {3, LARGE / 2}, new int[] {3, 2})
                        .join())
                .hasSize(2)
                .allSatisfy(member -> assertThat(member).containsExactly(2, 3));
    }

    @Test
    void aDistributionThatLeavesAGapIsNamed() {
        start(3);
        assertThat(failureOf(crews.leavesAGap())).hasMessageContaining("no member held element 2 of the array 'x'");
    }

    @Test
    void aMalleableGangFollowsThePool() {
        start(2);
        Task<List<Boolean>> gang = crews.iterates("gate");
        awaitSizes("size 2");
        runtime.resize(4);
        awaitSizes("size 2", "size 4");
        runtime.resize(3);
        awaitSizes("size 2", "size 4", "size 3");
        runtime.resize(1);
        awaitSizes("size 2", "size 4", "size 3", "size 1");
        Probe.open("gate");
        assertThat(gang.join()).containsExactly(true);
    }

    @Test
    void itShrinksToItsPreferredSizeForATaskThatWaitsAndGrowsAgain() {
        start(3);
        Task<List<Boolean>> gang = crews.iterates("gate");
        awaitSizes("size 2", "size 3");
        Task<Integer> single = CellsTasks.on(runtime).rankAfter("single");
        awaitSizes("size 2", "size 3", "size 2");
        Probe.open("single");
        single.join();
        awaitSizes("size 2", "size 3", "size 2", "size 3");
        Probe.open("gate");
        assertThat(gang.join()).containsOnly(true);
    }

    @Test
    void parentsOnAllRanksCanEachWaitForAGang() {
        start(2);
        List<Task<Integer>> shots = IntStream.range(0, 20)
                .mapToObj(i -> crews.shot(i, i < 2 ? LARGE : 2))
                .toList();
        assertThat(shots.stream().map(Task::join))
                .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
    }
}
