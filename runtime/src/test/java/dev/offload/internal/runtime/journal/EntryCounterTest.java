package dev.offload.internal.runtime.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Tally;
import dev.offload.internal.common.launch.Tally.Count;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EntryCounterTest {
    private static final RankId FIRST = new RankId(0, 1);
    private static final RankId SECOND = new RankId(1, 1);

    private LaunchFolder launch;
    private EntryCounter counter;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        launch = new LaunchFolder(folder);
        Tally.ask(launch);
        counter = new EntryCounter(Tally.open(launch, 0, 1));
    }

    private Map<Count, Long> after(Entry... entries) throws IOException {
        List.of(entries).forEach(entry -> entry.accept(counter));
        counter.publish();
        return Tally.sum(launch);
    }

    private static Entry sent(long task, RankId rank) {
        return new Entry.Dispatched(task, rank, 1, 0);
    }

    @Test
    void aRankRunsOneTaskHoweverManyItHoldsAndWhereverTheyMove() throws IOException {
        assertThat(after(sent(1, FIRST), sent(2, FIRST))).containsEntry(Count.RUNNING, 1L);
        assertThat(after(sent(2, SECOND))).containsEntry(Count.RUNNING, 2L);
        assertThat(after(new Entry.Replayed(1, FIRST, true)))
                .containsEntry(Count.RUNNING, 1L)
                .containsEntry(Count.REPLAYS, 1L);
        assertThat(after(new Entry.Dropped(2))).containsEntry(Count.RUNNING, 0L).containsEntry(Count.DROPPED, 1L);
    }

    @Test
    void aRebuildIsNoTaskOfTheProgram() throws IOException {
        assertThat(after(new Entry.Rebuilding(4), sent(-4, FIRST), new Entry.Dropped(-4)))
                .containsEntry(Count.REBUILDS, 1L)
                .containsEntry(Count.CALLED, 0L)
                .containsEntry(Count.DROPPED, 0L);
    }

    @Test
    void neitherAGangsMemberNorARankThatNeverJoinedChangesTheCount() throws IOException {
        assertThat(after(
                        new Entry.RankJoined(FIRST, "n1", false),
                        new Entry.RankJoined(new RankId(0, 2), "n1", false),
                        new Entry.RankLost(SECOND, "n1", "")))
                .containsEntry(Count.RANKS, 1L);
    }
}
