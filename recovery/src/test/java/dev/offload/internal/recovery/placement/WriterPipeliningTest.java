package dev.offload.internal.recovery.placement;

import static dev.offload.internal.recovery.Story.USUAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WriterPipeliningTest {
    private final Story story = Story.withRanks(2);

    @BeforeEach
    void aQuickWriterHasFinishedAndTheNextRuns() {
        story.on(new DataEvent.Created(-1, 8));
        story.callWriter(1, -1);
        story.writesQuickly(1);
        story.callNextWriter(2, 1, new TaskPolicy(1, 3, 0));
        story.begins(2);
    }

    @Test
    void oneWriterWaitsOnTheRankBehindTheOneThatRuns() {
        story.callNextWriter(3, 2, USUAL);
        story.callNextWriter(4, 3, USUAL);
        story.secondsPass(0.1);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L);
        story.writesQuickly(2);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L, 4L);
        assertThat(story.rankOf(4)).isEqualTo(story.rankOf(2));
        assertThat(story.all(AttemptEffect.Recall.class)).isEmpty();
    }

    @Test
    void aWriterThatTakesTheResultWaitsOnTheHost() {
        story.callNextWriter(3, 2, USUAL, 2);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }

    @Test
    void whatAPipelinedWriterReturnsIsVoidIfThePreviousOneFailed() {
        story.callNextWriter(3, 2, USUAL);
        story.throwsUp(2);
        story.writesQuickly(3);
        assertThat(story.all(OutcomeEffect.Complete.class))
                .extracting(OutcomeEffect.Complete::task)
                .containsExactly(1L);
    }

    @Test
    void cancellingAWriterTakesTheNextOneBack() {
        story.callNextWriter(3, 2, USUAL);
        story.on(new Event.Cancelled(2, true));
        assertThat(story.all(AttemptEffect.Recall.class))
                .containsExactly(new AttemptEffect.Recall(
                        story.rankOf(3), story.dispatchOf(3).attempt()));
    }

    @Test
    void noneIsPipelinedOnAVersionThatIsDueToBeStored() {
        story.on(new DataEvent.LineageFull(true));
        story.callNextWriter(3, 2, USUAL);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }

    @Test
    void noneFollowsWhileAnotherTaskWaitsForARank() {
        story.callGang(9, 2, 2, 2);
        story.callNextWriter(3, 2, USUAL);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }
}
