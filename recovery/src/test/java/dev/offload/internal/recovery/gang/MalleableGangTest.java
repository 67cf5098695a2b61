package dev.offload.internal.recovery.gang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.Story;
import org.junit.jupiter.api.Test;

class MalleableGangTest {

    @Test
    void belowItsPreferredSizeAGangGrowsIntoFreeRanks() {
        Story story = runningGang(1, 3);
        story.order(new Order.Resize(3, false));
        story.spawnsSucceed().secondsPass(0.2);
        story.gangYields();
        assertThat(story.members()).hasSize(3);
    }

    @Test
    void aboveItsPreferredSizeItShrinksForWorkThatWaits() {
        Story story = grownGang();
        story.call(2);
        story.secondsPass(0.2);
        story.gangYields();
        assertThat(story.members()).hasSize(2);
        assertThat(story.dispatched()).endsWith(2L);
    }

    @Test
    void whileNothingWaitsItGrowsToItsMaximumAndNoFurther() {
        Story story = grownGang();
        assertThat(story.members()).hasSize(4);
        int told = story.all(AttemptEffect.Tell.class).size();
        story.order(new Order.Resize(6, false));
        story.spawnsSucceed().secondsPass(1);
        assertThat(story.all(AttemptEffect.Tell.class)).hasSize(told);
    }

    @Test
    void atItsPreferredSizeItDoesNotMakeWay() {
        Story story = runningGang(2, 2);
        story.call(2);
        story.secondsPass(1);
        assertThat(story.all(AttemptEffect.Tell.class)).isEmpty();
    }

    /** It can have 1 to 4 members. */
    private static Story runningGang(int ranks, int preferred) {
        Story story = Story.withRanks(ranks);
        story.callGang(1, 1, preferred, 4);
        return story.spawnsSucceed();
    }

    private static Story grownGang() {
        Story story = runningGang(4, 2);
        story.secondsPass(0.2);
        story.gangYields();
        return story.spawnsSucceed();
    }
}
