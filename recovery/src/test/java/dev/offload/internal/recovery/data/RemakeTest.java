package dev.offload.internal.recovery.data;

import static dev.offload.internal.recovery.DataStory.MIB;
import static dev.offload.internal.recovery.DataStory.VOID;
import static dev.offload.internal.recovery.DataStory.result;
import static dev.offload.internal.recovery.DataStory.version;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataStory;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.Grant;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.ValueBytes;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RemakeTest {
    private final DataStory story = new DataStory(2, 1);

    @Test
    void aDeadRankLosesNoResult() {
        story.call(1);
        story.makes(1);
        story.dies(story.rankOf(1));
        story.call(2, 1);
        assertThat(story.remade()).isEmpty();
        assertThat(story.sourceOf(2).location().stores()).containsExactly(story.storeOf(story.rankOf(1)));
        assertThat(story.all(DataEffect.KeepOnly.class))
                .singleElement()
                .returns(Set.of(1L), DataEffect.KeepOnly::bytesIds);
    }

    @Test
    void aLostValueIsMadeAgainFromItsLineage() {
        chainOfTwoIsLost();
        story.call(3, 2);
        story.makes(-1);
        story.makes(-2);
        assertThat(story.dispatched()).containsExactly(1L, 2L, -1L, -2L, 3L);
        assertThat(story.all(DataEffect.Diverged.class)).isEmpty();
    }

    @Test
    void whatCameOfAValueThatDiffersMayDifferToo() {
        chainOfTwoIsLost();
        story.call(3, 2);
        story.makes(-1, 71);
        story.makes(-2, 72);
        assertThat(story.sourceOf(3).location().bytes().checksum()).isEqualTo(72);
    }

    @Test
    void whatSurvivedOfTheOldMakingIsMadeAgain() {
        survivorOfALostValue();
        story.makes(3);
        story.call(4, 1, 3);
        story.makes(-1, 71);
        assertThat(story.remade()).containsExactly(1L, 3L);
        assertThat(story.sourceOf(-3).location().bytes().checksum()).isEqualTo(71);
        assertThat(story.dispatched()).doesNotContain(4L);
    }

    @Test
    void anAttemptThatHasReadTheOldMakingIsVoid() {
        survivorOfALostValue();
        story.call(4, 1);
        story.makes(-1, 71);
        story.returns(3);
        assertThat(story.completed()).doesNotContain(3L);
        assertThat(story.sourceOf(3).location().bytes().checksum()).isEqualTo(71);
    }

    @Test
    void theRunFailsIfTheProgramHasSeenWhatCameOfTheOldMaking() {
        story.call(1);
        story.makes(1);
        story.call(2, 1);
        story.returns(2);
        story.nodeDies(1);
        story.call(3, 1);
        story.makes(-1, 71);
        assertThat(story.all(DataEffect.Diverged.class)).containsExactly(new DataEffect.Diverged(1));
        assertThat(story.dispatched()).containsExactly(1L, 2L, -1L);
    }

    @Test
    void aVersionThatAReaderHasSeenIsComparedToo() {
        story.withResident().callWriter(1, 0, VOID);
        story.writes(1);
        story.callReader(2, version(1), Use.Access.LIVE);
        story.reads(2, 70);
        story.dies(story.rankOf(1));
        story.callReader(3, version(1), Use.Access.LIVE);
        story.writes(-1, 71);
        assertThat(story.all(DataEffect.Diverged.class)).containsExactly(new DataEffect.Diverged(1));
    }

    @Test
    void aLoopOfWritersChangesInPlaceAndHashesNothing() {
        story.withResident();
        for (long task = 1; task <= 3; task++) {
            story.callWriter(task, task - 1, Story.USUAL);
            story.writes(task);
        }
        assertThat(story.sourceOf(3)).isEqualTo(new Grant.Source(version(2), Grant.Copy.IN_PLACE, null, false, false));
        assertThat(story.all(DataEffect.class)).isEmpty();
    }

    @Test
    void aValueThatARankCannotReadIsMadeAgainAtNoCostToTheTask() {
        story.call(1);
        story.makes(1);
        story.call(2, 1);
        story.on(new DataEvent.Missing(story.sourceOf(2).location()));
        story.on(new RankReport.Declined(story.rankOf(2), story.dispatchOf(2).attempt()));
        story.makes(-1);
        assertThat(story.dispatched()).containsExactly(1L, 2L, -1L, 2L);
        assertThat(story.dispatchOf(2).number()).isOne();
    }

    @Test
    void aValueThatCannotBeMadeAgainFailsItsReaders() {
        chainOfTwoIsLost();
        story.call(3, 2);
        story.on(new DataEvent.Unrecoverable(result(2), Story.BYTES));
        assertThat(story.failureOf(3)).isEqualTo(new Failure.ValueLost(Story.BYTES));
    }

    @Test
    void theHostIsAskedForALostArgument() {
        story.on(new DataEvent.Created(-5, Location.inStore(ValueBytes.inStore(50, MIB, 5, 0), 9)));
        story.on(new DataEvent.StoreLost(9));
        story.callReader(1, -5, Use.Access.STORED);
        assertThat(story.all(DataEffect.class)).containsExactly(new DataEffect.Lost(-5));
        story.on(new DataEvent.Created(-5, Location.inStore(ValueBytes.inStore(51, MIB, 5, 0), 10)));
        assertThat(story.sourceOf(1).location().stores()).containsExactly(10L);
    }

    private void chainOfTwoIsLost() {
        story.call(1);
        story.call(2, 1);
        story.makes(1);
        story.dropHandle(1);
        story.makes(2);
        story.nodeDies(2);
    }

    /** Task 3 has read the result of task 1 on the other node, whose store did not keep it. */
    private void survivorOfALostValue() {
        story.call(1);
        story.makes(1);
        story.call(2);
        story.call(3, 1);
        story.on(new RankReport.Recalled(story.rankOf(1), story.dispatchOf(2).attempt(), 99));
        story.secondsPass(0.1);
        assertThat(story.nodeOf(3)).isNotEqualTo(story.nodeOf(1));
        story.on(new Event.Cancelled(2, false));
        story.nodeDies(1);
    }
}
