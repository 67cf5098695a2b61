package dev.offload.internal.recovery.pool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskPolicy;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class NodesTest {
    @Test
    void ranksAreSpreadAndSlotsRespected() {
        Story story = new Story(9, 2, "a", "b").spawnsSucceed();
        assertThat(story.all(PoolEffect.Spawn.class))
                .extracting(PoolEffect.Spawn::node)
                .containsExactly("a", "b", "a", "b");
        assertThat(story.all(PoolEffect.Shrink.class)).hasSize(1);
    }

    @Test
    void aNodeWhoseFailedTasksSucceedElsewhereIsSetAside() {
        Story story = new Story(2, 2, "good", "bad").spawnsSucceed();
        for (long task = 1; task < 100 && story.all(PoolEffect.SetAside.class).isEmpty(); task += 2) {
            for (long each : List.of(task, task + 1)) {
                story.call(each, new TaskPolicy(1, 3, 0));
            }
            for (long each : List.of(task, task + 1)) {
                if (story.nodeOf(each).equals("bad")) {
                    story.throwsUp(each);
                }
                assertThat(story.nodeOf(each)).isEqualTo("good");
                story.returns(each);
            }
            story.fencedRanksAreReplaced().secondsPass(1.5);
        }
        assertThat(story.all(PoolEffect.SetAside.class))
                .extracting(PoolEffect.SetAside::node)
                .containsExactly("bad");
    }

    @Test
    void aNodeThatFailsEveryTaskAtOnceDoesNotEatTheQueue() {
        Story story = new Story(2, 2, "good", "bad").spawnsSucceed();
        LongStream.rangeClosed(1, 1000).forEach(story::call);
        for (int i = 0, seconds = 0; seconds < 60; ) {
            if (i == story.dispatched().size()) {
                story.secondsPass(1);
                seconds++;
            } else if (story.nodeOf(story.dispatched().get(i++)).equals("bad")) {
                story.throwsUp(story.dispatched().get(i - 1));
            }
        }
        assertThat(story.all(OutcomeEffect.Fail.class)).hasSizeBetween(3, 10);
    }

    @Test
    void aReplayGoesBackToItsNodeWhileTheOthersAreBusyButNotForItsLastChance() {
        Story story = new Story(2, 2, "a", "b").spawnsSucceed();
        story.call(1);
        story.call(2);
        long replayed = story.nodeOf(1).equals("b") ? 1 : 2;
        story.killsItsRank(replayed);
        story.spawnsSucceed().secondsPass(2);
        AttemptEffect.Recall recall = story.last(AttemptEffect.Recall.class, any -> true);
        story.on(new RankReport.Recalled(recall.rank(), recall.upTo() - 1, recall.upTo()));
        assertThat(story.nodeOf(replayed)).isEqualTo("b");

        story.killsItsRank(replayed);
        story.spawnsSucceed().secondsPass(2);
        story.returns(3 - replayed);
        assertThat(story.nodeOf(replayed)).isEqualTo("a");
    }

    @Test
    void aNodeWhoseRanksKeepDyingIsSetAside() {
        Story story = new Story(2, 2, "a", "b").spawnsSucceed();
        for (int life = 1; life <= Nodes.STRIKE_MARGIN; life++) {
            story.dies(new RankId(1, life));
            story.spawnsSucceed();
        }
        assertThat(story.all(PoolEffect.SetAside.class))
                .extracting(PoolEffect.SetAside::node)
                .containsExactly("b");
        assertThat(story.last(PoolEffect.Spawn.class, any -> true).node()).isEqualTo("a");
    }

    @Test
    void deathsThatHitAllNodesAlikeSetNoneAside() {
        Story story = new Story(2, 2, "a", "b").spawnsSucceed();
        for (int life = 1; life <= 50; life++) {
            story.dies(new RankId(0, life));
            story.dies(new RankId(1, life));
            story.spawnsSucceed();
        }
        assertThat(story.all(PoolEffect.SetAside.class)).isEmpty();
    }

    @Test
    void aFewMoreDeathsAmongManyAreChanceButTwiceAsManyAreNot() {
        Story story = new Story(2, 2, "a", "b").spawnsSucceed();
        for (int life = 1; life <= 24; life++) {
            assertThat(story.all(PoolEffect.SetAside.class)).isEmpty();
            if (life <= 10) {
                story.dies(new RankId(0, life));
            }
            story.dies(new RankId(1, life));
            story.spawnsSucceed();
        }
        assertThat(story.all(PoolEffect.SetAside.class)).hasSize(1);
    }

    @Test
    void aRankThatIsSlowToDieDoesNotCondemnItsNode() {
        Story story = new Story(2, 2, "a", "b").spawnsSucceed();
        story.fallsSilent(new RankId(1, 1));
        story.secondsPass(11.5);
        story.on(new Event.Killing(new RankId(1, 1)));
        story.secondsPass(20);
        story.dies(new RankId(1, 1));
        assertThat(story.all(PoolEffect.Spawn.class))
                .extracting(PoolEffect.Spawn::node)
                .containsExactly("a", "b", "b");
    }

    @Test
    void aRankThatCannotBeReachedAsItStartsIsStartedOnAnotherNode() {
        Story story = new Story(2, 2, "a", "b");
        story.on(new Event.Unreachable(new RankId(1, 1), "it does not answer"));
        story.secondsPass(5);
        assertThat(story.all(PoolEffect.SetAside.class))
                .extracting(PoolEffect.SetAside::node)
                .containsExactly("b");
        assertThat(story.all(PoolEffect.Spawn.class))
                .extracting(PoolEffect.Spawn::node)
                .containsExactly("a", "b", "a");
    }

    @Test
    void onTheLastNodeTheReasonEndsTheRun() {
        Story story = new Story(1, 1, "a");
        for (int life = 1; life <= RankPool.MAX_FAILED_STARTS; life++) {
            story.on(new Event.Unreachable(new RankId(0, life), "its rank did not call the host"));
        }
        assertThat(story.all(PoolEffect.Abort.class)).singleElement().asString().contains("did not call the host");
    }

    @Test
    void nothingIsSpawnedOnANodeThatDoesNotConfirmAKill() {
        Story story = new Story(2, 2, "a", "b").spawnsSucceed();
        story.fallsSilent(new RankId(1, 1));
        story.secondsPass(14);
        assertThat(story.all(PoolEffect.Spawn.class))
                .extracting(PoolEffect.Spawn::node)
                .containsExactly("a", "b", "a");
    }
}
