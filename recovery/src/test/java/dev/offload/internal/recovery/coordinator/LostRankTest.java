package dev.offload.internal.recovery.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.resources.RankProfile;
import dev.offload.internal.recovery.resources.ResourceSpec;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LostRankTest {
    @Test
    void tasksGoToASurvivorBeforeTheReplacementIsSpawned() {
        Story story = Story.withRanks(2);
        story.call(1);
        story.begins(1);
        story.dies(new RankId(1, 1));
        assertThat(story.effects())
                .endsWith(
                        new AttemptEffect.Dispatch(1, new RankId(0, 1), 2, 2, true, false, null),
                        new PoolEffect.Spawn(
                                new RankId(1, 2), "here", new RankProfile(ResourceSpec.DEFAULT.defaultShape(), 2, -1)));
    }

    @Test
    void aKillerFailsAfterThreeDeathsAndTheTaskBehindItIsNotCharged() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.call(2, new TaskPolicy(0, 1, 0));
        IntStream.range(0, 3).forEach(death -> story.killsItsRank(1));
        assertThat(story.failureOf(1)).isEqualTo(new Failure.EndedRanks(3, new RankId(0, 3), "here", "signal 9"));
        story.returns(2);
        assertThat(story.dispatchOf(2).number()).isEqualTo(1);
        assertThat(story.all(OutcomeEffect.Complete.class)).hasSize(1);
    }

    @Test
    void whenInDoubtNobodyIsChargedAndEachSuspectRunsAlone() {
        Story story = new Story(1, 99, "here").lastMessagesMayBeLost().spawnsSucceed();
        story.call(1, new TaskPolicy(0, 1, 0));
        story.call(2, new TaskPolicy(0, 1, 0));
        story.killsItsRank(1);
        assertThat(story.all(OutcomeEffect.Replay.class)).hasSize(2).noneMatch(OutcomeEffect.Replay::charged);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 1L);
        story.returns(1);
        story.killsItsRank(2);
        assertThat(story.all(OutcomeEffect.Fail.class))
                .extracting(OutcomeEffect.Fail::task)
                .containsExactly(2L);
    }

    @Test
    void aSaveForgivesEarlierDeaths() {
        Story story = Story.withRanks(1);
        story.call(1);
        for (int death = 0; death < 10; death++) {
            story.on(new RankReport.Saved(story.rankOf(1), story.dispatchOf(1).attempt(), Story.BYTES));
            story.killsItsRank(1);
        }
        assertThat(story.dispatchOf(1).number()).isEqualTo(11);
    }

    @Test
    void deathsOfEarlierStartsCount() {
        Story story = Story.withRanks(1);
        story.on(new Event.Submitted(1, new long[0], Story.USUAL, new TaskHistory(2, 0, 2)));
        story.killsItsRank(1);
        assertThat(story.all(OutcomeEffect.Fail.class)).singleElement().returns(3, OutcomeEffect.Fail::attempts);
    }

    @Test
    void aSilentRankIsFencedAndItsLateResultDropped() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.fallsSilent(story.rankOf(1));
        story.secondsPass(9.9);
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
        story.secondsPass(1.5);
        story.returns(1);
        assertThat(story.all(PoolEffect.Fence.class)).hasSize(1);
        assertThat(story.all(OutcomeEffect.Complete.class)).isEmpty();
    }

    @Test
    void neitherALongTaskNorAPausedHostCondemnsARank() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.begins(1);
        story.secondsPass(600);
        story.hostSleeps(3600 * Story.SECOND);
        story.secondsPass(20);
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
    }

    @Test
    void aTaskThatReturnsWhileTheHostIsPausedDoesNotTimeOut() {
        Story story = Story.withRanks(1);
        story.call(1, new TaskPolicy(0, 3, Story.SECOND / 10));
        story.begins(1);
        story.on(new RankReport.Running(story.rankOf(1), 1));
        story.hostSleeps(Story.SECOND);
        story.returns(1);
        story.secondsPass(1);
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
        assertThat(story.all(OutcomeEffect.Complete.class)).hasSize(1);
    }

    @Test
    void aRankThatCannotStartIsGivenUpWithOneWarning() {
        Story story = new Story(3, 99, "here");
        story.on(new Event.Joined(new RankId(0, 1), true));
        for (int life = 1; life <= RankPool.MAX_FAILED_STARTS; life++) {
            story.dies(new RankId(1, life));
            story.dies(new RankId(2, life));
        }
        assertThat(story.all(PoolEffect.Spawn.class)).hasSize(1 + 2 * RankPool.MAX_FAILED_STARTS);
        assertThat(story.all(PoolEffect.Shrink.class)).hasSize(1);
        assertThat(story.all(PoolEffect.Abort.class)).isEmpty();
    }

    @Test
    void aRankThatDiesOfItsFirstTaskDidNotFailToStart() {
        Story story = new Story(1, 99, "here").lastMessagesMayBeLost().spawnsSucceed();
        story.call(1);
        if (story.dispatchOf(1).announce()) {
            story.begins(1);
        }
        IntStream.rangeClosed(1, RankPool.MAX_FAILED_STARTS).forEach(life -> story.dies(new RankId(0, life)));
        assertThat(story.all(PoolEffect.Abort.class)).isEmpty();
    }

    @Test
    void theRunIsAbortedWhenNoRankCanStart() {
        Story story = new Story(1, 99, "here");
        IntStream.rangeClosed(1, RankPool.MAX_FAILED_STARTS).forEach(life -> story.dies(new RankId(0, life)));
        assertThat(story.all(PoolEffect.Abort.class))
                .singleElement()
                .asString()
                .contains("failed to start", "signal 9");
    }
}
