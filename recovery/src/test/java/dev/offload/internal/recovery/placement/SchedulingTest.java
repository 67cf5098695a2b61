package dev.offload.internal.recovery.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskPolicy;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SchedulingTest {
    @Test
    void aTaskWaitsForAllItsInputs() {
        Story story = Story.withRanks(2);
        story.call(1);
        story.call(2);
        story.call(3, 1, 2, 1);
        story.returns(1);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
        story.returns(2);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void anExceptionFailsALongChainWithoutARetry() {
        Story story = Story.withRanks(1);
        story.call(1);
        LongStream.rangeClosed(2, 100_000).forEach(task -> story.call(task, task - 1));
        story.throwsUp(1);
        assertThat(story.dispatched()).containsExactly(1L);
        assertThat(story.all(OutcomeEffect.Fail.class)).hasSize(100_000);
        assertThat(story.failureOf(100_000)).isEqualTo(new Failure.InputFailed(99_999));
    }

    @Test
    void retriesAreCounted() {
        Story story = Story.withRanks(1);
        story.call(1, new TaskPolicy(1, 3, 0));
        story.throwsUp(1);
        assertThat(story.dispatchOf(1).number()).isEqualTo(2);
        story.throwsUp(1);
        assertThat(story.all(OutcomeEffect.Fail.class))
                .singleElement()
                .returns(List.of(0, 0), OutcomeEffect.Fail::ranks);
    }

    @Test
    void theQueueOnARankIsDeepOnlyWhileTasksAreShort() {
        Story story = Story.withRanks(1);
        LongStream.rangeClosed(1, 100).forEach(story::call);
        assertThat(story.dispatched()).hasSize(2);
        for (long task = 1; task <= 10; task++) {
            story.on(new RankReport.Returned(
                    story.rankOf(task), story.dispatchOf(task).attempt(), 1_000, Story.RESULT));
        }
        assertThat(story.dispatched()).hasSize(10 + 12);
        story.returns(11);
        assertThat(story.dispatched()).hasSize(10 + 12);
    }

    @Test
    void anIdleRankTakesOverWhatIsQueuedOnABusyOne() {
        Story story = new Story(2, 99, "here");
        story.on(new Event.Joined(new RankId(0, 1), true));
        story.call(1);
        story.call(2);
        story.begins(1);
        story.spawnsSucceed().secondsPass(0.01);
        assertThat(story.all(AttemptEffect.Recall.class))
                .containsExactly(new AttemptEffect.Recall(new RankId(0, 1), 2));
        story.on(new RankReport.Recalled(new RankId(0, 1), 1, 2));
        assertThat(story.dispatchOf(2))
                .isEqualTo(new AttemptEffect.Dispatch(2, new RankId(1, 1), 3, 1, false, false, null));
    }

    @Test
    void aCancelledTaskThatStopsInTimeCostsNoRank() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.call(2, 1);
        story.begins(1);
        story.on(new Event.Cancelled(1, true));
        story.secondsPass(4);
        story.returns(1);
        story.secondsPass(60);
        assertThat(story.all(AttemptEffect.Stop.class)).hasSize(1);
        assertThat(story.failureOf(2)).isEqualTo(new Failure.InputFailed(1));
        assertThat(story.all(OutcomeEffect.Complete.class)).isEmpty();
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
    }

    @Test
    void aCancelledTaskThatGoesOnLosesItsRankAndIsNotReplayed() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.begins(1);
        story.on(new Event.Cancelled(1, false));
        story.secondsPass(5.5);
        assertThat(story.all(PoolEffect.Fence.class)).hasSize(1);
        story.dies(story.rankOf(1));
        assertThat(story.spawnsSucceed().dispatched()).containsExactly(1L);
    }

    @Test
    void aResultThatIsHeldUpDoesNotTimeOut() {
        Story story = Story.withRanks(1);
        story.call(1, new TaskPolicy(0, 3, Story.SECOND));
        story.begins(1);
        story.on(new RankReport.Ran(story.rankOf(1), 1));
        story.on(new RankReport.Running(story.rankOf(1), 1));
        story.secondsPass(30);
        story.returns(1);
        assertThat(story.all(OutcomeEffect.Complete.class)).hasSize(1);
    }

    @Test
    void aTimeoutRunsFromTheStartAndFailsTheTaskOnceItsRankIsGone() {
        Story story = Story.withRanks(1);
        story.call(1, new TaskPolicy(0, 3, Story.SECOND));
        story.call(2);
        story.secondsPass(5);
        story.begins(1);
        story.on(new RankReport.Running(story.rankOf(1), 1));
        story.secondsPass(0.9);
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
        story.secondsPass(0.2);
        assertThat(story.all(PoolEffect.Fence.class)).hasSize(1);
        story.dies(story.rankOf(1));
        assertThat(story.failureOf(1)).isInstanceOf(Failure.TimedOut.class);
        assertThat(story.spawnsSucceed().dispatched()).containsExactly(1L, 2L, 2L);
    }
}
