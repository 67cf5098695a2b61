package dev.offload.internal.recovery.placement;

import static dev.offload.internal.recovery.DataStory.FIRST_VERSION;
import static dev.offload.internal.recovery.DataStory.MIB;
import static dev.offload.internal.recovery.DataStory.VOID;
import static dev.offload.internal.recovery.Story.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataStory;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Use;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The program makes all its calls at once, and drops each handle when its task has completed. */
class OrderTest {
    private final DataStory story = new DataStory(1, 2).withValuesOf(64 * MIB);
    private final Set<Long> slowTasks = new HashSet<>();
    private long lastTask;

    @Test
    void aPipelineHoldsAFewValuesThoughAllProducersWereCalledFirst() {
        List<Long> made = leaves(100);
        made.stream().map(this::call).toList().forEach(this::call);
        assertThat(mostValuesHeld()).isLessThanOrEqualTo(6);
    }

    @Test
    void aReductionHoldsAboutLogNValuesHoweverItPairsThem() {
        for (List<Long> level = leaves(128); level.size() > 1; ) {
            List<Long> below = level;
            int half = level.size() / 2;
            level = IntStream.range(0, half)
                    .mapToObj(i -> call(below.get(i), below.get(i + half)))
                    .toList();
        }
        assertThat(mostValuesHeld()).isLessThanOrEqualTo(2 * 7 + 4);
    }

    @Test
    void theProducersOfAFoldDoNotRunAwayFromIt() {
        for (long sum = call(), i = 0; i < 100; i++) {
            sum = call(sum, call());
            slowTasks.add(sum);
        }
        assertThat(mostValuesHeld()).isLessThanOrEqualTo(10);
    }

    @Test
    void aFoldThatWaitsForASlowProducerKeepsNoRankIdle() {
        for (long sum = call(), i = 0; i < 20; i++) {
            sum = call(sum, call());
        }
        story.begins(1);
        for (int next = 1; next < story.dispatched().size(); next++) {
            long task = story.dispatched().get(next);
            if (!story.rankOf(task).equals(story.rankOf(1))) {
                story.makes(task);
            }
        }
        assertThat(story.dispatched()).hasSize(21);
    }

    @Test
    void aProducerIsNotHeldBackFromAChainThatWaitsForItToRead() {
        story.withResident().makes(call());
        story.inOneStep(() -> {
            story.callReader(2, FIRST_VERSION, Use.Access.LIVE);
            story.callWriter(3, 0, VOID, 1);
            LongStream.rangeClosed(4, 19).forEach(task -> story.callWriter(task, task - 1, VOID, 1));
            story.callWriter(20, 19, VOID, 1, 2);
        });
        assertThat(story.dispatched()).containsExactly(1L, 2L);
    }

    @Test
    void producersWaitWhileTheStoresAreFullAndAConsumerRuns() {
        story.on(new DataEvent.StoreBudget(0, MIB));
        story.makes(call());
        long consumer = call(1);
        story.inOneStep(() -> call(call()));
        assertThat(story.dispatched()).containsExactly(1L, consumer);
        story.returns(consumer);
        assertThat(story.dispatched()).containsExactly(1L, consumer, 3L);
    }

    @Test
    void butNotForMoreThanFiveSeconds() {
        story.on(new DataEvent.StoreBudget(0, MIB));
        story.makes(call());
        call(1);
        story.inOneStep(() -> call(call()));
        story.secondsPass(5.2);
        assertThat(story.dispatched()).containsExactly(1L, 2L, 3L);
    }

    @Test
    void aShortTaskIsNotLeftBehindALongOneWhileLaterOnesPassIt() {
        leaves(40);
        long left = LongStream.of(3, 4)
                .filter(task -> story.rankOf(task).equals(story.rankOf(1)))
                .findAny()
                .orElseThrow();
        story.withTasksOf(SECOND / 5).begins(1);
        for (long task : List.of(2L, 7 - left, 5L)) {
            story.secondsPass(0.2);
            story.makes(task);
        }
        story.secondsPass(0.1);
        story.on(new RankReport.Recalled(
                story.rankOf(1), 1, story.all(AttemptEffect.Recall.class).get(0).upTo()));
        story.makes(6);
        assertThat(story.rankOf(left)).isEqualTo(story.rankOf(2));
    }

    private List<Long> leaves(int count) {
        return Stream.generate(this::call).limit(count).toList();
    }

    private long call(long... inputs) {
        story.call(++lastTask, inputs);
        return lastTask;
    }

    /** Runs all tasks. Each rank ends its first one in turn, but a slow one only when there is nothing else to end. */
    private long mostValuesHeld() {
        long most = 0;
        List<Long> running = new ArrayList<>();
        for (int ended = 0; ended < lastTask; ended++) {
            List<Long> dispatched = story.dispatched();
            running.addAll(dispatched.subList(ended + running.size(), dispatched.size()));
            Set<RankId> ranks = new HashSet<>();
            List<Long> first = running.stream()
                    .filter(task -> ranks.add(story.rankOf(task)))
                    .toList();
            Long task = first.stream()
                    .min(Comparator.comparing(slowTasks::contains))
                    .orElseThrow();
            running.remove(task);
            story.makes(task);
            most = Math.max(most, story.valuesInStores());
            story.dropHandle(task);
        }
        return most;
    }
}
