package dev.offload.internal.recovery.data;

import static dev.offload.internal.recovery.DataStory.MIB;
import static dev.offload.internal.recovery.DataStory.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataStory;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.ValueBytes;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest {
    private static final ValueBytes BYTES = ValueBytes.inStore(50, MIB, 5, 0);

    private final DataStory story = new DataStory(1, 1);

    @Test
    void whatTheJournalNamesIsKeptUntilTheProgramComesToIt() {
        story.on(new DataEvent.Inherited(List.of(0L), Set.of(50L)));
        story.on(new DataEvent.Listed(0, Set.of(50L, 51L)));
        story.dies(new RankId(0, 1));
        assertThat(story.all(DataEffect.KeepOnly.class))
                .hasSize(2)
                .containsOnly(new DataEffect.KeepOnly(0, Set.of(50L)));
        story.finishedBefore(1, BYTES, false, false);
        story.spawnsSucceed().call(2, 1);
        assertThat(story.sourceOf(2).location()).isEqualTo(Location.inStore(BYTES, 0));
    }

    @Test
    void aWrittenValueIsReadFromTheFolder() {
        story.finishedBefore(1, BYTES, true, true);
        story.programWants(result(1));
        assertThat(story.all(DataEffect.class))
                .containsExactly(new DataEffect.Deliver(result(1), new Location(BYTES, List.of(), true)));
    }

    @Test
    void aDamagedFileIsMadeAgain() {
        story.finishedBefore(1, BYTES, true, true);
        story.on(new DataEvent.Missing(new Location(BYTES, List.of(), true)));
        story.programWants(result(1));
        story.makes(-1, BYTES.checksum());
        story.writesArrive();
        assertThat(story.all(DataEffect.Deliver.class)).hasSize(1);
    }

    @Test
    void aValueThatIsGoneIsMadeAgainOnlyOnDemandAndCompared() {
        story.finishedBefore(1, BYTES, false, true);
        story.secondsPass(10);
        assertThat(story.remade()).isEmpty();
        story.call(2, 1);
        story.makes(-1, 6);
        assertThat(story.all(DataEffect.Diverged.class)).containsExactly(new DataEffect.Diverged(1));
    }

    @Test
    void aFullLineageIsCutAtWhatWasWritten() {
        story.finishedBefore(1, BYTES, true, false);
        story.on(new DataEvent.LineageFull(true));
        assertThat(story.all(DataEffect.class)).containsExactly(new DataEffect.ForgetCall(1));
    }

    @Test
    void aSuspensionWritesWhatTheProgramHasNotComeTo() {
        story.on(new DataEvent.Inherited(List.of(0L), Set.of(50L)));
        story.on(new DataEvent.Listed(0, Set.of(50L, 51L)));
        story.order(new Order.Suspend());
        assertIsAnsweredOnlyOnceWritten(story, 0);
    }

    @ParameterizedTest(name = "a rank has named the store: {0}")
    @ValueSource(booleans = {true, false})
    void soDoesADrain(boolean named) {
        DataStory two = new DataStory(2, 1);
        long store = named ? 0 : 7;
        if (!named) {
            two.on(new DataEvent.StoreLost(0));
        }
        two.on(new DataEvent.Inherited(List.of(store), Set.of(50L)));
        two.on(new DataEvent.Listed(store, Set.of(50L)));
        two.order(new Order.Drain("n0"));
        two.dies(two.last(PoolEffect.Spawn.class, spawn -> spawn.node().equals("n0"))
                .rank());
        assertIsAnsweredOnlyOnceWritten(two, store);
    }

    @Test
    void soDoesAStop() {
        story.on(new DataEvent.Inherited(List.of(0L), Set.of(50L)));
        story.on(new DataEvent.Listed(0, Set.of(50L)));
        story.on(new DataEvent.InheritedWanted());
        assertThat(story.all(DataEffect.WriteInherited.class)).containsExactly(new DataEffect.WriteInherited(0, 50));
    }

    private static void assertIsAnsweredOnlyOnceWritten(DataStory story, long store) {
        assertThat(story.all(DataEffect.WriteInherited.class))
                .containsExactly(new DataEffect.WriteInherited(store, 50));
        assertThat(story.all(PoolEffect.Answer.class)).isEmpty();
        story.on(new DataEvent.InheritedWritten(50, true));
        assertThat(story.all(PoolEffect.Answer.class)).containsExactly(new PoolEffect.Answer(1, null));
    }
}
