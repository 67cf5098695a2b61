package dev.offload.it;

import static dev.offload.it.Scrambles.assertRight;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Program;
import dev.offload.testkit.Run;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Each fault at each point that applies, in both modes. The harness itself fails a test whose fault never fired. */
class EveryFaultTest {
    private static final List<FaultPoint> START_UP =
            Stream.of(FaultPoint.values()).filter(FaultPoint::isInStartUp).toList();
    private static final List<FaultPoint> OF_A_TASK = Stream.of(FaultPoint.values())
            .filter(point -> !point.isInStartUp() && !point.isOfGang() && !point.isInStore())
            .toList();
    private static final List<FaultPoint> ALL = Stream.of(FaultPoint.values())
            .filter(point -> !point.isOfGang() && !point.isInStore())
            .toList();
    /** A rank does not wait at the host's points, so the last two leave its signal time to arrive before the next. */
    private static final List<Integer> CALLS = List.of(1, 3, 5, 7, 9, 15);

    /** For a fault that costs seconds each time: all points in the soak profile, and else one of each kind. */
    private static List<FaultPoint> affordable(Mode mode) {
        return mode == Mode.IN_PROCESS || Boolean.getBoolean("soak")
                ? ALL
                : List.of(FaultPoint.RANK_MERGE, FaultPoint.RESULT_TRANSFER, FaultPoint.BEFORE_JOURNAL);
    }

    private static void assertResumesAfterEach(Harness harness, String fault, List<FaultPoint> points) {
        History history =
                assertRight(scramblesWith(harness, fault, points).run()).history();
        assertThat(history.assertNoTaskRanAgain().assertResumeDidNotDiverge().hostStarts())
                .isEqualTo(points.size() + 1);
    }

    /** Each point of a task gets a call of its own. */
    private static Program scramblesWith(Harness harness, String fault, List<FaultPoint> points) {
        Program program = harness.program(Scrambles.class, "21", Scrambles.LARGE);
        for (FaultPoint point : points) {
            program.fault(fault + " at " + point
                    + (point.isInStartUp() ? "" : " call " + CALLS.get(OF_A_TASK.indexOf(point))));
        }
        return program;
    }

    @OffloadTest(ranks = 1)
    void killRankAtEachPointOfATask(Harness harness) {
        Run run = assertRight(scramblesWith(harness, "kill-rank", OF_A_TASK).run());
        assertThat(run.history().hostStarts()).isOne();
        run.history().awaitRanksLost(OF_A_TASK.size());
        List.of(1, 3, 5, 7).forEach(call -> run.history().awaitAttempts("Work.scramble", call, 2));
        assertThat(run.errorOutput().lines())
                .hasSize(OF_A_TASK.size())
                .allMatch(line -> line.startsWith("offload: lost rank 0"));
    }

    @OffloadTest(ranks = 1, modes = Mode.MPI)
    @Tag("soak")
    void killRankAtEachPointOfATaskOnThePathsBetweenNodes(Harness harness) {
        for (String transport : List.of("one-sided", "two-sided")) {
            Run run = assertRight(scramblesWith(harness, "kill-rank", OF_A_TASK)
                    .set("transport", transport)
                    .set("fresh", true)
                    .run());
            assertThat(run.history().hostStarts()).isOne();
            assertThat(run.errorOutput().lines())
                    .hasSize(OF_A_TASK.size())
                    .allMatch(line -> line.startsWith("offload: lost rank 0"));
        }
    }

    @OffloadTest(ranks = 1)
    void killRankAtEachStepOfStartUp(Harness harness) {
        assertRight(scramblesWith(harness, "kill-rank", START_UP).run());
    }

    @OffloadTest(ranks = 1, modes = Mode.MPI, settings = "transport=one-sided")
    void killRankAtEachStepOfStartUpOnThePathBetweenNodes(Harness harness) {
        assertRight(scramblesWith(harness, "kill-rank", START_UP).run());
    }

    @OffloadTest
    void freezeRankBriefly(Harness harness) {
        assertRight(scramblesWith(harness, "freeze-rank for 200ms", ALL).run())
                .history()
                .awaitRanksLost(0);
    }

    @OffloadTest(ranks = 1)
    void freezeRankForGoodAtEachPointOfATask(Harness harness, Mode mode) {
        List<FaultPoint> points =
                affordable(mode).stream().filter(OF_A_TASK::contains).toList();
        Run run = assertRight(scramblesWith(harness, "freeze-rank", points)
                .set("rank-timeout", mode == Mode.MPI ? "1.5s" : "500ms")
                .run());
        assertThat(run.errorOutput().lines()).hasSize(points.size()).allMatch(line -> line.contains("silent"));
    }

    @OffloadTest(ranks = 1)
    @Tag("soak")
    void freezeRankForGoodAtEachStepOfStartUp(Harness harness, Mode mode) {
        assertRight(scramblesWith(harness, "freeze-rank", START_UP)
                .set("start-timeout", mode == Mode.MPI ? "3s" : "500ms")
                .run());
    }

    @OffloadTest
    void slowRank(Harness harness) {
        List<FaultPoint> onRank =
                ALL.stream().filter(point -> !point.isOnHost()).toList();
        assertRight(scramblesWith(harness, "slow-rank for 200ms", onRank).run())
                .history()
                .awaitRanksLost(0);
    }

    @OffloadTest(ranks = 1, faults = "fail-spawn times 2")
    void failSpawn(Harness harness) {
        Run run = assertRight(harness.program(Scrambles.class, "4", "10").run());
        assertThat(run.history().awaitRanksLost(2).awaitRanksReplaced(1).hostStarts())
                .isOne();
    }

    @OffloadTest(ranks = 1)
    void killHost(Harness harness, Mode mode) {
        assertResumesAfterEach(harness, "kill-host", affordable(mode));
    }

    @OffloadTest(ranks = 1)
    void killMpiexec(Harness harness, Mode mode) {
        assertResumesAfterEach(harness, "kill-mpiexec", affordable(mode));
    }

    @OffloadTest(ranks = 1)
    void fillDisk(Harness harness, Mode mode) {
        for (FaultPoint point : affordable(mode)) {
            Run full = scramblesWith(harness, "fill-disk", List.of(point)).run();
            assertThat(full.awaitStatus()).as("at %s", point).isOne();
            assertThat(full.errorOutput()).contains("the disk is full").doesNotContain("launching again");
        }
        assertRight(scramblesWith(harness, "", List.of()).run())
                .history()
                .assertNoTaskRanAgain()
                .assertResumeDidNotDiverge();
    }

    @OffloadTest(nodes = 2, ranks = 1, settings = "hosts=n2")
    void cutLinkBriefly(Harness harness, Mode mode) {
        assertRight(scramblesWith(harness, "cut-link for 200ms", affordable(mode))
                        .run())
                .history()
                .awaitRanksLost(0);
    }

    /** The faults are armed one after the other, so the program passes each point several times. */
    @OffloadTest(
            nodes = 2,
            ranks = 1,
            settings = {"hosts=n2", "store-memory=1m"},
            faults = {
                "kill-store at store-write",
                "kill-store at store-spill on n2",
                "kill-store at store-serve",
                "kill-store at store-fetch"
            })
    void killStoreAtEachOfItsPoints(Harness harness) {
        Run run = harness.program(LargeValues.class).run().assertSucceeded();

        assertThat(run.errorOutput().lines().filter(line -> line.startsWith("offload: lost the store")))
                .hasSize(4);
    }

    /** The one rank always goes to the first node that is left, and the host's comes last. */
    @OffloadTest(nodes = 11, ranks = 1, settings = "hosts=n2,n3,n4,n5,n6,n7,n8,n9,n10,n11,n1", timeout = "4m")
    void loseNode(Harness harness, Mode mode) {
        assertResumesAfterEach(harness, "lose-node", affordable(mode));
    }

    @OffloadTest(
            faults = {
                "kill-rank after 50ms",
                "freeze-rank for 100ms after 1ms",
                "slow-rank for 100ms after 1ms",
                "kill-rank every 300ms seed 7 times 3"
            })
    void timedFaults(OffloadRuntime runtime, History history) {
        WorkTasks tasks = WorkTasks.on(runtime);
        Waits.until(() -> {
            assertThat(tasks.scramble(1, new long[] {2}).join()).containsExactly(63);
            return history.ranksLost() == 4;
        });
    }

    static final class LargeValues {
        private LargeValues() {}

        public static void main(String[] args) {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                WorkTasks tasks = WorkTasks.on(runtime);
                for (int round = 0; round < 6; round++) {
                    // A store has room for two of the arguments and results.
                    long[] values = LongStream.range(round, round + 50_000).toArray();
                    List<Task<long[]>> results = IntStream.range(0, 3)
                            .mapToObj(salt -> tasks.scramble(salt, values))
                            .toList();
                    for (int salt = 0; salt < results.size(); salt++) {
                        assertThat(results.get(salt).join()).isEqualTo(Work.scramble(salt, values));
                    }
                }
            }
        }
    }
}
