package dev.offload.internal.recovery;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;

class OrdersTest {

    @Test
    void aSpareTakesThePlaceOfARankThatIsGivenUp() {
        Story story = new Story(1, 1, 99, "here");
        IntStream.rangeClosed(1, RankPool.MAX_FAILED_STARTS).forEach(life -> story.dies(new RankId(0, life)));
        story.spawnsSucceed().call(1);
        assertThat(story.all(Effect.Abort.class)).isEmpty();
        assertThat(story.rankOf(1)).isEqualTo(new RankId(1, 1));
    }
}
