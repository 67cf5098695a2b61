package dev.offload.internal.recovery.gang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.pool.RankPool;
import org.junit.jupiter.api.Test;

class GangTest {

    @Test
    void aGangThatFailsToStartIsNotChargedButIsGivenUpInTheEnd() {
        Story story = Story.withRanks(2);
        story.callGang(1, 2, 2, 2);
        for (int start = 0; start < RankPool.MAX_FAILED_STARTS; start++) {
            assertThat(story.all(OutcomeEffect.Fail.class)).isEmpty();
            story.members().forEach(story::dies);
        }
        assertThat(story.all(OutcomeEffect.Replay.class)).isEmpty();
        assertThat(story.failureOf(1)).isInstanceOf(Failure.EndedRanks.class);
    }

    @Test
    void membersAreNumberedNodeByNode() {
        Story story = new Story(4, 2, "a", "b").spawnsSucceed();
        assertThat(story.all(PoolEffect.Spawn.class))
                .extracting(PoolEffect.Spawn::node)
                .containsExactly("a", "b", "a", "b");
        story.callGang(1, 4, 4, 4);
        assertThat(story.members()).extracting(RankId::number).containsExactly(0, 2, 1, 3);
    }

    @Test
    void aMembersDeathIsChargedOnlyOnceItHasBegun() {
        Story story = Story.withRanks(1);
        story.callGang(1, 1, 1, 1);
        story.spawnsSucceed().dies(story.members().get(0));
        story.spawnsSucceed().killsItsRank(1);
        assertThat(story.all(OutcomeEffect.Replay.class))
                .extracting(OutcomeEffect.Replay::charged)
                .containsExactly(false, true);
    }

    @Test
    void theSpareThatReplacesAReservedRankWaitsForTheGang() {
        Story story = new Story(1, 1, 99, "here").spawnsSucceed();
        story.callGang(1, 1, 1, 1);
        story.spawnsSucceed().call(2);
        story.dies(new RankId(0, 1));
        assertThat(story.dispatched()).containsExactly(1L);
        story.returns(1);
        assertThat(story.rankOf(2)).isEqualTo(new RankId(1, 1));
        assertThat(story.all(PoolEffect.Dismiss.class))
                .extracting(PoolEffect.Dismiss::rank)
                .isEqualTo(story.members());
    }

    @Test
    void noGangStartsOnANodeThatIsBeingDrained() {
        Story story = new Story(1, 1, "old", "new").spawnsSucceed();
        story.order(new Order.Drain("old"));
        story.callGang(1, 1, 1, 1);
        story.spawnsSucceed();
        assertThat(story.all(PoolEffect.SpawnGang.class))
                .flatMap(PoolEffect.SpawnGang::members)
                .extracting(PoolEffect.Spawn::node)
                .containsExactly("new");
    }

    @Test
    void aGangIsNotStoppedBeforeItHasDoneAnIteration() {
        Story story = Story.withRanks(2);
        story.callGang(1, 1, 1, 2);
        story.spawnsSucceed().secondsPass(0.1);
        story.eachMember((member, attempt) -> new MemberReport.AtIteration(member, attempt, 0));
        assertThat(story.last(AttemptEffect.Tell.class, tell -> true))
                .returns(AttemptEffect.Instruction.YIELD_AT, AttemptEffect.Tell::instruction)
                .returns(2L, AttemptEffect.Tell::iteration);
    }
}
