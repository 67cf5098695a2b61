package dev.offload.internal.recovery.placement;

import static dev.offload.internal.recovery.Story.USUAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataStory;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.TaskPolicy;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WriterPipeliningTest {
    private final DataStory story = new DataStory(1, 2);

    @BeforeEach
    void aQuickWriterHasFinishedAndTheNextRuns() {
        story.withResident().callWriter(1, 0, USUAL);
        story.writes(1);
        story.callWriter(2, 1, new TaskPolicy(1, 3, 0));
        story.begins(2);
    }

    @Test
    void oneWriterWaitsOnTheRankBehindTheOneThatRuns() {
        story.callWriter(3, 2, USUAL);
        story.callWriter(4, 3, USUAL);
        story.secondsPass(0.1);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L);
        story.writes(2);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L, 4L);
        assertThat(story.rankOf(4)).isEqualTo(story.rankOf(2));
        assertThat(story.all(AttemptEffect.Recall.class)).isEmpty();
    }

    @Test
    void aWriterThatTakesTheResultWaitsOnTheHost() {
        story.callWriter(3, 2, USUAL, 2);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }

    @Test
    void whatAPipelinedWriterReturnsIsVoidIfThePreviousOneFailed() {
        story.callWriter(3, 2, USUAL);
        story.throwsUp(2);
        story.writes(3);
        assertThat(story.all(OutcomeEffect.Complete.class))
                .extracting(OutcomeEffect.Complete::task)
                .containsExactly(1L);
    }

    @Test
    void cancellingAWriterTakesTheNextOneBack() {
        story.callWriter(3, 2, USUAL);
        story.on(new Event.Cancelled(2, true));
        assertThat(story.all(AttemptEffect.Recall.class))
                .containsExactly(new AttemptEffect.Recall(
                        story.rankOf(3), story.dispatchOf(3).attempt()));
    }

    @Test
    void noneIsPipelinedOnAVersionThatIsDueToBeWritten() {
        story.on(new DataEvent.LineageFull(true));
        story.callWriter(3, 2, USUAL);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }

    @Test
    void noneFollowsWhileAnotherTaskWaitsForARank() {
        story.callGang(9, 2, 2, 2);
        story.callWriter(3, 2, USUAL);
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }
}
