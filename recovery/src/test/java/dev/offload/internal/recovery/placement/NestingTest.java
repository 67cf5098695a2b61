package dev.offload.internal.recovery.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskPolicy;
import java.util.List;
import org.junit.jupiter.api.Test;

class NestingTest {

    @Test
    void aCancelledParentsGraceRunsFromWhenItHasItsThreadBack() {
        Story story = Story.withRanks(1);
        story.call(1);
        story.waits(1);
        story.call(2);
        story.begins(2);
        story.on(new Event.Cancelled(1, true));
        story.secondsPass(60);
        story.returns(2);
        story.secondsPass(4);
        assertThat(story.all(PoolEffect.Fence.class)).isEmpty();
        story.secondsPass(2);
        assertThat(story.all(PoolEffect.Fence.class)).hasSize(1);
    }

    @Test
    void aParentThatKillsARemoteRankAsItsWaitEndsIsChargedInTheEnd() {
        Story story = new Story(1, 99, "there").lastMessagesMayBeLost().spawnsSucceed();
        story.call(1, new TaskPolicy(0, 1, 0));
        story.waits(1);
        story.killsItsRank(1);
        assertThat(story.all(OutcomeEffect.Fail.class)).isEmpty();
        story.waits(1);
        story.call(2);
        story.killsItsRank(1);
        assertThat(story.all(OutcomeEffect.Fail.class))
                .extracting(OutcomeEffect.Fail::task)
                .containsExactly(1L);
    }

    @Test
    void aReplayedParentGivesUpItsRankToAChildThatIsCalledAfterItHasBegunToWait() {
        Story story = new Story(1, 99, "there").lastMessagesMayBeLost().spawnsSucceed();
        story.call(1);
        story.killsItsRank(1);
        story.waits(1);
        story.call(2, new Needs(0, List.of(), null, 1));
        assertThat(story.dispatched()).containsExactly(1L, 1L, 2L);
    }
}
