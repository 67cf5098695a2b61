package dev.offload.internal.recovery.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.DataStory;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.recovery.state.RankRecord;
import dev.offload.internal.recovery.tasks.BlamePolicy;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class BadRankTest {
    private static final TaskPolicy ONE_RETRY = new TaskPolicy(1, 3, 0);
    private static final LastingError USED_UP = new LastingError("Error", null);
    private static final RankId FIRST = new RankId(0, 1);
    private static final RankId SECOND = new RankId(0, 2);

    @Test
    void aRetryGoesToAnotherRankEvenIfThatIsBusy() {
        Story story = Story.withRanks(2);
        story.call(1);
        story.call(2, ONE_RETRY);
        story.throwsUp(2);
        assertThat(story.rankOf(2)).isEqualTo(story.rankOf(1));
    }

    @Test
    void butItDoesNotWaitLongBehindAnotherTask() {
        Story story = Story.withRanks(2);
        story.call(1);
        story.begins(1);
        story.call(2, ONE_RETRY);
        story.throwsUp(2);
        story.secondsPass(0.9);
        assertThat(story.all(AttemptEffect.Recall.class)).isEmpty();
        story.secondsPass(0.2);
        story.on(new RankReport.Recalled(
                story.rankOf(1),
                story.dispatchOf(1).attempt(),
                story.dispatchOf(2).attempt()));
        assertThat(story.rankOf(2)).isNotEqualTo(story.rankOf(1));
    }

    @Test
    void retriesTryEachRankBeforeAnyTwice() {
        Story story = Story.withRanks(3);
        story.call(1, new TaskPolicy(2, 3, 0));
        LongStream.range(0, 3).forEach(attempt -> story.throwsUp(1));
        assertThat(story.last(OutcomeEffect.Fail.class, any -> true).ranks()).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aTaskOnADamagedRankIsNotChargedAndGoesFirstOnTheNewRank() {
        Story story = usedRank();
        LongStream.of(2, 3, 4).forEach(story::call);
        story.throwsLasting(2, "no class");
        story.fencedRanksAreReplaced();

        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L, 2L, 3L);
        assertThat(story.rankOf(2)).isEqualTo(SECOND);
        assertThat(story.all(OutcomeEffect.Replay.class)).containsExactly(new OutcomeEffect.Replay(2, FIRST, false));
        assertThat(story.all(PoolEffect.RemoveLost.class))
                .containsExactly(new PoolEffect.RemoveLost(FIRST, "here", "replaced after Error", true, 2));
    }

    @Test
    void itWaitsForThatRankAndFailsThereWithItsOwnError() {
        Story story = Story.withRanks(2);
        story.call(1);
        story.returns(1);
        story.call(2);
        story.throwsLasting(2, "no class");
        story.dies(story.rankOf(2));
        assertThat(story.dispatched()).containsExactly(1L, 2L);
        story.spawnsSucceed();
        story.throwsLasting(2, "no class");

        assertThat(story.failureOf(2)).isInstanceOf(Failure.Threw.class);
        assertThat(story.all(PoolEffect.Fence.class)).hasSize(2);
    }

    @Test
    void theErrorOfACancelledTaskReplacesItsRankToo() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.begins(1);
        story.on(new Event.Cancelled(1, true));
        story.throwsLasting(1, "initializer");
        assertThat(story.all(PoolEffect.Fence.class)).containsExactly(new PoolEffect.Fence(FIRST));
    }

    @Test
    void aThousandTasksOfABrokenClassCostAFewSpawnsAndOneMoreAfterAWhile() {
        Story story = Story.withRanks(1);
        LongStream.rangeClosed(1, 1000).forEach(task -> useBrokenClass(story, task));
        assertThat(story.all(PoolEffect.Spawn.class)).hasSize(2 * OwnErrors.PROOFS);

        story.secondsPass(11);
        story.call(1001);
        story.throwsLasting(1001, "no class");
        story.fencedRanksAreReplaced().returns(1001);
        story.call(1002);
        story.throwsLasting(1002, "no class");
        assertThat(story.all(OutcomeEffect.Fail.class)).hasSize(1000);
    }

    @Test
    void tasksWithAnErrorOfTheirOwnProveNothingAboutAnother() {
        Story story = Story.withRanks(1);
        for (long task = 1; task < 20; task += 2) {
            story.call(task);
            story.returns(task);
            story.call(task + 1);
            story.throwsLasting(task + 1, new LastingError("Error", "left behind"));
            story.fencedRanksAreReplaced().throwsLasting(task + 1, new LastingError("Error", "own"));
            story.fencedRanksAreReplaced();
        }
        assertThat(story.all(OutcomeEffect.Replay.class)).hasSize(10);
    }

    @Test
    void aRankThatIsUsedUpIsNeverKept() {
        Story story = Story.withRanks(1);
        for (long task = 1; task <= 10; task++) {
            story.call(task);
            story.throwsLasting(task, USED_UP);
            story.fencedRanksAreReplaced();
        }
        assertThat(story.all(OutcomeEffect.Fail.class)).hasSize(10);
        assertThat(story.all(PoolEffect.Fence.class)).hasSize(10);
    }

    @Test
    void aRankThatDiesOfAFullHeapChargesOnlyItsFirstTask() {
        Story story = usedRank();
        story.call(2, new TaskPolicy(0, 1, 0));
        for (RankId rank : List.of(FIRST, SECOND)) {
            assertThat(story.all(OutcomeEffect.Fail.class)).isEmpty();
            story.begins(2);
            story.on(new Event.Ended(rank, "out of memory", true));
            story.spawnsSucceed();
        }
        assertThat(story.failureOf(2)).isInstanceOf(Failure.EndedRanks.class);
    }

    @Test
    void replacedRanksDoNotCountAgainstTheirNode() {
        Story story = new Story(2, 1, "a", "b").spawnsSucceed();
        for (long task = 1; task < 40; task += 2) {
            story.call(task);
            story.returns(task);
            story.call(task + 1);
            story.throwsLasting(task + 1, USED_UP);
            story.fencedRanksAreReplaced().returns(task + 1);
        }
        assertThat(story.all(PoolEffect.Fence.class))
                .hasSize(20)
                .allMatch(fence -> fence.rank().number() == 1);
        assertThat(story.all(PoolEffect.SetAside.class)).isEmpty();
    }

    @Test
    void residentsAreHandedOverFirst() {
        DataStory story = new DataStory(1, 1).withResident();
        story.callWriter(1, 0, DataStory.VOID);
        story.writes(1);
        story.call(2);
        story.throwsLasting(2, "no class");
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
        story.sealsArrive();
        story.fencedRanksAreReplaced().returns(2);
        story.callWriter(3, 1, DataStory.VOID);
        assertThat(story.sourceOf(3).location()).isNotNull();
    }

    @Test
    void oneThatItCannotSendIsMadeAgainAndNotGivenUp() {
        for (boolean saysSo : List.of(true, false)) {
            DataStory story = new DataStory(1, 1).withResident();
            story.callWriter(1, 0, DataStory.VOID);
            story.writes(1);
            story.call(2);
            story.throwsLasting(2, USED_UP);
            if (saysSo) {
                story.on(new RankReport.Unsendable(FIRST, DataStory.version(1), Story.BYTES));
            } else {
                story.secondsPass(10.5);
            }
            story.fencedRanksAreReplaced().returns(2);
            story.callWriter(3, 1, DataStory.VOID);
            assertThat(story.remade()).containsExactly(1L);
        }
    }

    @Test
    void aParentThatWaitsThereIsReplayedAfterItsChild() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.waits(1);
        story.call(2, new Needs(0, List.of(), null, 1));
        story.throwsLasting(2, "no class");
        story.fencedRanksAreReplaced().returns(2);

        assertThat(story.dispatched()).containsExactly(1L, 2L, 2L, 1L);
        assertThat(story.all(OutcomeEffect.Replay.class)).noneMatch(OutcomeEffect.Replay::charged);
    }

    @Test
    void aParentThatIsNeverAloneOnItsRankStillFails() {
        Story story = Story.withRanks(1);
        story.call(1);
        for (long child = 2; child <= 2 + BlamePolicy.MOST_EXCUSES; child++) {
            assertThat(story.all(OutcomeEffect.Fail.class)).isEmpty();
            story.waits(1);
            story.call(child, new Needs(0, List.of(), null, 1));
            story.returns(child);
            story.throwsLasting(1, "no class");
            story.fencedRanksAreReplaced();
        }
        assertThat(story.failureOf(1)).isInstanceOf(Failure.Threw.class);
    }

    @Test
    void aGangWhoseMembersWereUsedGetsNewOnesUncharged() {
        Story story = Story.withRanks(2);
        story.callGang(1, 2, 2, 2);
        story.spawnsSucceed().eachMember(Event.Taken::new);
        story.eachMember((member, attempt) -> new RankReport.Returned(member, attempt, 1, Story.RESULT));
        story.callGang(2, 2, 2, 2);
        for (int gang = 1; gang <= 2; gang++) {
            assertThat(story.all(OutcomeEffect.Fail.class)).isEmpty();
            story.throwsLasting(2, "no class");
            story.eachMember((member, attempt) -> new MemberReport.Present(member));
            story.members().forEach(story::dies);
            story.spawnsSucceed();
        }
        assertThat(story.failureOf(2)).isInstanceOf(Failure.Threw.class);
    }

    @Test
    void aRankThatFailsWhatOthersFinishIsReplacedAndItsNodeKept() {
        for (Story story : List.of(Story.withRanks(2), new Story(2, 1, "a", "b").spawnsSucceed())) {
            for (long task = 1; task <= 40; task += 2) {
                story.call(task, ONE_RETRY);
                story.call(task + 1, ONE_RETRY);
                for (long each : List.of(task, task + 1)) {
                    if (story.rankOf(each).equals(FIRST)) {
                        story.throwsUp(each);
                    }
                    story.returns(each);
                }
                story.fencedRanksAreReplaced();
            }
            assertThat(story.all(OutcomeEffect.Retry.class)).hasSize(RankRecord.FEW_STRIKES);
            assertThat(story.all(PoolEffect.Fence.class)).containsExactly(new PoolEffect.Fence(FIRST));
            assertThat(story.all(PoolEffect.SetAside.class)).isEmpty();
            assertThat(story.all(AttemptEffect.Dispatch.class))
                    .anyMatch(dispatch -> dispatch.rank().equals(SECOND));
        }
    }

    @Test
    void tasksThatFailOnceWhereverTheyRunCostNoRank() {
        Story story = Story.withRanks(2);
        for (long task = 1; task <= 100; task++) {
            story.call(task, ONE_RETRY);
            story.throwsUp(task);
            story.returns(task);
        }
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
    }

    private static Story usedRank() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.returns(1);
        return story;
    }

    /** As in a JVM, only the first use of the class runs its initializer. */
    private static void useBrokenClass(Story story, long task) {
        story.call(task);
        while (story.all(OutcomeEffect.Fail.class).size() < task) {
            RankId rank = story.rankOf(task);
            long uses = story.all(AttemptEffect.Dispatch.class).stream()
                    .filter(dispatch -> dispatch.rank().equals(rank))
                    .limit(2)
                    .count();
            story.throwsLasting(task, uses == 1 ? "initializer" : "no class");
            story.fencedRanksAreReplaced();
        }
    }
}
