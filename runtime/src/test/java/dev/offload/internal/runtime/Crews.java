package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Gang tasks. Ranks that are threads have no communicator, so the members do not talk. */
final class Crews {
    private Crews() {}

    @Offload
    @Gang(2)
    static String whoAmI(TaskContext context) {
        return context.gang().index() + "/" + context.gang().size() + " "
                + Thread.currentThread().getName();
    }

    @Offload
    @Gang(2)
    static int[] partOf(int[] part, int[] whole) {
        return IntStream.concat(IntStream.of(part), IntStream.of(whole.length)).toArray();
    }

    @Offload
    @Gang(2)
    static int waitAt(String gate) throws InterruptedException {
        Probe.stopAt(gate);
        return 1;
    }

    @Offload
    @Gang(3)
    static int stumbles(TaskContext context, int failures) throws InterruptedException {
        int step = context.lastSave(Integer.class).orElse(0);
        context.save(step + 10 * context.gang().index() + 1);
        if (context.attempt() <= failures) {
            if (context.gang().index() == 1) {
                throw new IllegalStateException("member 1");
            }
            Probe.stopAt("never");
        }
        return step;
    }

    /** Each element holds its own index, whatever the sizes that the gang goes through. */
    @Offload
    @Gang(value = 1, max = 9, inhibitor = "1h")
    static int[] carries(TaskContext context, Distribution[] patterns, int[] lengths, int[] sizes) {
        GangMember gang = context.gang();
        int wrong = 0;
        for (int p = 0; p < patterns.length; p++) {
            for (int length : lengths) {
                long[] expected = patterns[p]
                        .indices(length, gang.index(), gang.size())
                        .mapToLong(i -> i + 1L)
                        .toArray();
                long[] part = gang.firstIteration() == 0 ? expected.clone() : new long[expected.length];
                wrong += Arrays.equals(gang.register(p + " " + length, part, patterns[p], length), expected) ? 0 : 1;
            }
        }
        assertThat(wrong).isZero();
        for (int i = gang.firstIteration(); i < sizes.length; i++) {
            gang.requestSize(sizes[i]);
            gang.beginIteration(i + 1);
        }
        return new int[] {gang.size(), context.attempt()};
    }

    /** Counts iterations in a distributed array until the gate opens, and notes each size. */
    @Offload
    @Gang(value = 2, min = 1, max = 4, inhibitor = "3 iterations")
    static boolean iterates(TaskContext context, String gate) {
        GangMember gang = context.gang();
        int[] counts = gang.register(
                "counts", new int[Distribution.block().count(10, gang.index(), gang.size())], Distribution.block(), 10);
        if (gang.index() == 0) {
            Probe.note("size " + gang.size());
        }
        int i = gang.firstIteration();
        for (; !Probe.isOpen(gate); i++) {
            gang.beginIteration(i);
            Arrays.setAll(counts, k -> counts[k] + 1);
            LockSupport.parkNanos(100_000);
        }
        int iterations = i;
        return IntStream.of(counts).allMatch(count -> count == iterations);
    }

    /** Adds 1 to each element three times, with a checkpoint before the second and the third. */
    @Offload
    @Gang(value = 2, min = 1, inhibitor = "1h")
    static String counts(TaskContext context, long[] part, int length) throws InterruptedException {
        GangMember gang = context.gang();
        gang.register("part", part, Distribution.blockCyclic(5), length);
        for (int i = gang.firstIteration(); i < 3; i++) {
            gang.beginIteration(i);
            Arrays.setAll(part, k -> part[k] + 1);
            gang.requestCheckpoint();
        }
        Probe.stopAt("last iteration");
        return Arrays.stream(part).sum() + " from " + gang.firstIteration();
    }

    /** Only the first member's save is large. */
    @Offload(retries = 1)
    @Gang(2)
    static int savesUnevenly(TaskContext context, int length) {
        if (context.attempt() == 1) {
            context.save(new long[context.gang().index() == 0 ? length : 1]);
            throw new IllegalStateException("first attempt");
        }
        return context.lastSave(long[].class).orElseThrow().length;
    }

    @Offload
    @Gang(value = 2, max = 3, inhibitor = "1h")
    static void leavesAGap(TaskContext context) {
        GangMember gang = context.gang();
        gang.register("x", new int[1], (length, member, size) -> IntStream.of(member), 3);
        gang.requestSize(3);
        gang.beginIteration(0);
    }

    @Offload
    static int shot(TaskContext context, int number, int length) {
        int[] values = new int[length];
        values[0] = number;
        values[length / 2] = 1;
        return CrewsTasks.on(context)
                .partOf(Input.distributed(values, Distribution.block()), Input.of(new int[0]))
                .join()
                .stream()
                .mapToInt(part -> part[0])
                .sum();
    }
}
