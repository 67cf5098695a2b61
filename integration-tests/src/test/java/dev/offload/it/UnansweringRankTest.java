package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;

/** A rank that does not answer because it works is left alone, and one that will never go on is replaced. */
class UnansweringRankTest {
    private static final Duration PAUSE = Duration.ofSeconds(2);

    /** Compiled without a safepoint in its loop, by the test's flags. */
    static long churn(int rounds) {
        long value = 1;
        for (int i = 0; i < rounds; i++) {
            value = Long.MAX_VALUE / (value | 1) / (i | 1) / ((value & 3) + 1) + i;
        }
        return value;
    }

    /**
     * Holds all of the JVM's threads as a long collection does, without the heap for one: a collection waits for a loop.
     * Returns the longest pause that another thread saw.
     */
    @Offload
    static long pause() throws InterruptedException {
        AtomicLong longestNanos = new AtomicLong();
        for (double rounds = 1e6; longestNanos.get() < PAUSE.toNanos(); ) {
            Thread collector = new Thread(() -> {
                LockSupport.parkNanos(20_000_000);
                long start = System.nanoTime();
                System.gc();
                longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
            });
            collector.start();
            assertThat(churn((int) rounds)).isNotZero();
            collector.join();
            rounds *= Math.min(5, 1.2 * PAUSE.toNanos() / longestNanos.get());
        }
        return longestNanos.get();
    }

    @Offload
    static int misbehave(TaskContext context, String how) throws IOException, InterruptedException {
        if (context.attempt() == 1 && how.equals("stops")) {
            Waits.signal("STOP", ProcessHandle.current());
        } else if (context.attempt() == 1) {
            Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
            System.exit(3);
        }
        return context.attempt();
    }

    @OffloadTest(
            modes = Mode.MPI,
            ranks = 1,
            settings = {
                "rank-timeout=1s",
                "rank-jvm-flag=-XX:-UseCountedLoopSafepoints -XX:LoopStripMiningIter=0 -XX:-TieredCompilation -Xbatch"
                        + " -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,*::churn"
            })
    @Tag("soak")
    void aLongPauseIsNoLossButAStopOrAnExitThatHangsIs(OffloadRuntime runtime, History history) {
        UnansweringRankTestTasks tasks = UnansweringRankTestTasks.on(runtime);
        assertThat(tasks.pause().join()).isGreaterThan(PAUSE.toNanos());
        history.awaitRanksLost(0);
        assertThat(tasks.misbehave("stops").join()).isEqualTo(2);
        assertThat(tasks.misbehave("exits").join()).isEqualTo(2);
        history.awaitRanksLost(2);
    }
}
