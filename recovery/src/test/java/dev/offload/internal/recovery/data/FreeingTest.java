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
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.ValueBytes;
import java.util.List;
import org.junit.jupiter.api.Test;

class FreeingTest {
    private final DataStory story = new DataStory(1, 1);

    @Test
    void smallTasksNeverTouchTheTable() {
        story.call(1);
        story.call(2, 1);
        story.returns(1);
        story.returns(2);
        assertThat(story.all(DataEffect.class)).isEmpty();
        assertThat(story.dispatchOf(2).grant()).isNull();
    }

    @Test
    void aValueGoesWithItsLastReaderAndIsNeverWritten() {
        story.call(1);
        story.call(2, 1);
        story.makes(1);
        story.dropHandle(1);
        assertThat(story.valuesInStores()).isOne();
        story.returns(2);
        story.secondsPass(10);
        assertThat(story.all(DataEffect.class))
                .containsExactly(
                        new DataEffect.Free(0, 1), new DataEffect.Forget(result(1)), new DataEffect.ForgetCall(1));
    }

    @Test
    void aLineageKeepsTheCallButNotTheBytes() {
        story.call(1);
        story.call(2, 1);
        story.makes(1);
        story.dropHandle(1);
        story.makes(2);
        assertThat(story.all(DataEffect.class)).containsExactly(new DataEffect.Free(0, 1));
        story.dropHandle(2);
        assertThat(story.all(DataEffect.ForgetCall.class)).hasSize(2);
    }

    @Test
    void aLargeArgumentStaysUntilWhatCameOfItIsWritten() {
        story.on(new DataEvent.Created(-5, Location.inStore(ValueBytes.inStore(50, MIB, 5, 0), 0)));
        story.callReader(1, -5, Use.Access.STORED);
        story.on(new DataEvent.Counted(-5, DataEvent.Claim.RELEASED));
        story.makes(1);
        story.programWants(result(1));
        assertThat(story.all(DataEffect.Free.class)).isEmpty();
        story.writesArrive();
        assertThat(story.all(DataEffect.Free.class)).containsExactly(new DataEffect.Free(0, 50));
    }

    @Test
    void aFileGoesWithItsValueUnlessTheProgramWasHandedIt() {
        for (long task = 1; task <= 2; task++) {
            story.call(task);
            story.makes(task);
            story.on(new DataEvent.Wanted(
                    result(task), task == 1 ? DataEvent.Purpose.SAVE : DataEvent.Purpose.HAND_OVER));
            story.writesArrive();
            story.dropHandle(task);
        }
        assertThat(story.all(DataEffect.Delete.class))
                .extracting(DataEffect.Delete::value)
                .containsExactly(result(1));
        assertThat(story.valuesInStores()).isZero();
    }

    @Test
    void theResultOfACancelledTaskIsFreed() {
        story.call(1);
        story.begins(1);
        story.on(new Event.Cancelled(1, false));
        story.makes(1);
        assertThat(story.all(DataEffect.class)).containsExactly(new DataEffect.Free(0, 1));
    }

    @Test
    void theNextWriterDoesNotHoldTheResultOfTheOneBefore() {
        story.withResident().callWriter(1, 0, Story.USUAL);
        story.callWriter(2, 1, VOID);
        Location large = Location.inStore(ValueBytes.inStore(50, MIB, 5, 0), 0);
        story.ends(1, new Result(Payload.EMPTY, List.of(), 0, large, List.of(new Result.Version(version(1), 8, 0))));
        story.dropHandle(1);
        assertThat(story.all(DataEffect.Free.class)).containsExactly(new DataEffect.Free(0, 50));
        assertThat(story.dispatchOf(2).grant().sources()).hasSize(1);
    }
}
