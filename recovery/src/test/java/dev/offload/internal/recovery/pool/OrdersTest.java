package dev.offload.internal.recovery.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.DataStory;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.Story;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrdersTest {

    @Test
    void aSpareTakesThePlaceOfARankThatIsGivenUp() {
        Story story = new Story(1, 1, 99, "here");
        IntStream.rangeClosed(1, RankPool.MAX_FAILED_STARTS).forEach(life -> story.dies(new RankId(0, life)));
        story.spawnsSucceed().call(1);
        assertThat(story.all(PoolEffect.Abort.class)).isEmpty();
        assertThat(story.rankOf(1)).isEqualTo(new RankId(1, 1));
    }

    @Test
    void aMoveToANodeOnWhichTheRankDoesNotStartSaysSo() {
        Story story = new Story(1, 1, "a", "b").spawnsSucceed();
        story.order(new Order.MigrateToNode(0, "b"));
        story.dies(new RankId(0, 2));
        story.dies(new RankId(0, 1));
        assertThat(story.all(PoolEffect.Answer.class))
                .containsExactly(new PoolEffect.Answer(1, "rank 0 could not be started on b"));
    }

    @Test
    void noRankMovesToANodeThatIsFull() {
        DataStory story = new DataStory(2, 1).withResident();
        story.callWriter(1, 0, DataStory.VOID);
        int busy = story.rankOf(1).number();
        story.order(new Order.Migrate(busy, 1 - busy));
        story.order(new Order.MigrateToNode(1 - busy, story.nodeOf(1)));
        assertThat(story.all(PoolEffect.Spawn.class)).hasSize(2);
        assertThat(story.all(PoolEffect.Answer.class))
                .singleElement()
                .asString()
                .contains("no free slot");
    }
}
