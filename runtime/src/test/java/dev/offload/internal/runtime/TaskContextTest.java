package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TaskContextTest extends WithRuntime {
    record Tool(String name) implements AutoCloseable {
        Tool {
            Probe.note("built " + name);
        }

        @Override
        public void close() {
            Probe.note("closed " + name);
        }
    }

    @Offload
    static String describe(TaskContext context) {
        return "rank %d on %s, %d cores, attempt %d"
                .formatted(context.rank(), context.node(), context.cores(), context.attempt());
    }

    @Offload(retries = 1)
    static long seedOfRetry(TaskContext context) {
        if (context.attempt() == 1) {
            Probe.note(Long.toString(context.seed()));
            throw new IllegalStateException();
        }
        return context.seed();
    }

    @Offload(retries = 1)
    static Path litterScratch(TaskContext context) throws IOException {
        Path litter = Files.createFile(context.scratch().resolve("litter"));
        if (context.attempt() == 1) {
            throw new IOException();
        }
        return litter;
    }

    @Offload
    static String use(TaskContext context, String tool) {
        return context.local(tool, () -> new Tool(tool)).name();
    }

    @Offload(retries = 2)
    static List<Integer> collectAttempts(TaskContext context) {
        int[] earlier = context.lastSave(int[].class).orElse(new int[0]);
        int[] progress = Arrays.copyOf(earlier, earlier.length + 1);
        progress[earlier.length] = context.attempt();
        context.save(progress);
        progress[0] = -1;
        if (context.attempt() < 3) {
            throw new IllegalStateException();
        }
        return Arrays.stream(context.lastSave(int[].class).orElseThrow())
                .boxed()
                .toList();
    }

    @Offload
    static void requireClock(TaskContext context) {
        context.require(Clock.class);
    }

    private TaskContextTestTasks own;

    @BeforeEach
    void startOneRank() {
        start(OffloadRuntime.builder().hosts("n1:1").coresPerRank(3));
        own = TaskContextTestTasks.on(runtime);
    }

    @Test
    void saysWhereTheTaskRuns() {
        assertThat(own.describe().join()).isEqualTo("rank 0 on n1, 3 cores, attempt 1");
    }

    @Test
    void theSeedBelongsToTheCall() {
        long first = own.seedOfRetry().join();
        long second = own.seedOfRetry().join();

        assertThat(first).isNotEqualTo(second);
        assertThat(Probe.events()).containsExactly(Long.toString(first), Long.toString(second));
    }

    @Test
    void scratchIsEmptyForEachAttemptAndGoneAfterIt() {
        assertThat(own.litterScratch().join().getParent()).doesNotExist();
    }

    @Test
    void localStateIsBuiltOnceAndClosedWithTheRankNewestFirst() {
        Stream.of("saw", "drill", "saw").forEach(tool -> own.use(tool).join());
        assertThat(Probe.events()).containsExactly("built saw", "built drill");

        runtime.close();

        assertThat(Probe.events()).containsExactly("built saw", "built drill", "closed drill", "closed saw");
    }

    @Test
    void aRetryStartsFromACopyOfTheLastSave() {
        assertThat(own.collectAttempts().join()).containsExactly(1, 2, 3);
    }

    @Test
    void namesWhatTheRankDoesNotProvide() {
        assertThat(failureOf(own.requireClock()).remoteMessage()).isEqualTo("rank 0 on n1 provides no java.time.Clock");
    }
}
