package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a rank puts into its store and never hands on is freed, so that the same memory serves again. */
class StoreMemoryTest {
    private static final int LENGTH = (32 << 20) / Long.BYTES;
    private static final int ROUNDS = 32;

    @Offload
    static LongBuffer countInNewBuffers(TaskContext context) {
        LongBuffer slice =
                context.allocate(LongBuffer.class, LENGTH).put(1, 100).slice(1, 1);
        LongBuffer last = context.allocate(LongBuffer.class, LENGTH);
        for (int round = 0; round < ROUNDS; round++) {
            last = context.allocate(LongBuffer.class, LENGTH).put(0, last.get(0) + 1);
        }
        return last.put(1, slice.get(0));
    }

    @Offload(retries = 0)
    static long[] forgetOutputFile(TaskContext context) {
        context.outputFile(context.scratch().resolve("never"));
        return new long[LENGTH];
    }

    @Offload
    static long sharedMebibytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssShmem:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) >> 10)
                .sum();
    }

    static final class Main {
        private Main() {}

        public static void main(String[] args) {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                StoreMemoryTestTasks tasks = StoreMemoryTestTasks.on(runtime);
                for (int round = 0; round < ROUNDS; round++) {
                    assertThatThrownBy(tasks.forgetOutputFile()::join).hasMessageContaining("did not write");
                }
                assertThat(tasks.sharedMebibytes().join()).isBetween(32L, 128L);
                assertThat(tasks.countInNewBuffers().join()).startsWith(ROUNDS, 100);
                assertThat(tasks.sharedMebibytes().join()).isLessThan(512);
            }
        }
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1, settings = "store-memory=2g")
    void resultsOfFailedAttemptsAndDroppedBuffersGo(Harness harness) {
        harness.program(Main.class).run().assertSucceeded();
    }
}
