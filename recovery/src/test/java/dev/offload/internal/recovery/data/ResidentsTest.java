package dev.offload.internal.recovery.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.Use;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResidentsTest {

    @Test
    void aRankThatQuitsBeforeItAnswersAFetchIsNotWaitedFor() {
        Story story = Story.withRanks(2).afterOneWriter();
        story.tell(1, What.PINNED, What.WANTED, What.RELEASED);
        story.order(new Order.Resize(1, false));
        assertThat(story.all(PoolEffect.Dismiss.class)).containsExactly(new PoolEffect.Dismiss(story.rankOf(1)));
        story.dies(story.rankOf(1));
        story.tell(1, What.HELD, What.WANTED);
        assertThat(story.all(DataEffect.Rebuild.class)).containsExactly(new DataEffect.Rebuild(1));
    }

    @Test
    void aVersionThatIsWantedAgainAsItsRebuildEndsIsRebuiltAgain() {
        Story story = Story.withRanks(2).afterOneWriter();
        story.dies(story.rankOf(1));
        story.tell(1, What.PINNED, What.WANTED, What.RELEASED);
        story.call(-1, new Needs(0, List.of(new Use(-1, 1, true, false)), null, 0));
        story.on(new RankReport.Gained(story.rankOf(-1), 1, 8));
        story.tell(1, What.HELD, What.WANTED);
        story.returns(-1);
        assertThat(story.all(DataEffect.Rebuild.class)).hasSize(2);
    }
}
