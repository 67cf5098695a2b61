package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.GangSize;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.common.fault.FaultTally;
import dev.offload.internal.runtime.Launch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * {@code Storm SEED MOST-RANKS ROUNDS}: each round has gangs, nested tasks, residents and a resize under way at once,
 * and checks them against a plain computation. Any MOST-RANKS rounds from the start have a rigid gang of every size. It goes
 * on past ROUNDS until all planned faults have struck, however fast the machine is.
 */
final class Storm {
    static final int FEWEST_RANKS = 2;

    private static final TaskOptions HARDY = TaskOptions.none().withMaxRankDeaths(1000);
    private static final int LENGTH = 500;
    private static final int ITERATIONS = 24;
    private static final int DEPTH = 3;

    private final OffloadRuntime runtime;
    private final StormTasks tasks;
    private final Random random;
    private final int mostRanks;
    private final List<Integer> gangSizes = new ArrayList<>();
    private int ranks;

    private Storm(OffloadRuntime runtime, long seed, int mostRanks) {
        this.runtime = runtime;
        this.mostRanks = mostRanks;
        tasks = StormTasks.on(runtime).with(HARDY);
        random = new Random(seed);
    }

    public static void main(String[] args) {
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            Storm storm = new Storm(runtime, Long.parseLong(args[0]), Integer.parseInt(args[1]));
            storm.resize(storm.mostRanks);
            for (int round = 0; round < Integer.parseInt(args[2]) || faultsAreToCome(); round++) {
                storm.round(round);
                System.out.println("round " + round + " is right");
            }
        }
    }

    private static boolean faultsAreToCome() {
        return !FaultTally.unfired(Launch.current().folder()).isEmpty();
    }

    @Offload
    @Gang(2)
    static long rigid(TaskContext context, long salt) throws MPIException {
        long[] x = Distribution.block()
                .indices(LENGTH, context.gang().index(), context.gang().size())
                .mapToLong(index -> index + salt)
                .toArray();
        long sum = 0;
        for (int i = 0; i < ITERATIONS; i++) {
            sum = iterate(context, x);
        }
        return sum;
    }

    /** The same sum, with checkpoints, and another size from half way on. */
    @Offload
    @Gang(value = 2, min = 1, max = 8, inhibitor = "1h")
    static long malleable(TaskContext context, long salt, int laterSize) throws MPIException {
        GangMember gang = context.gang();
        Distribution pattern = Distribution.blockCyclic(7);
        long[] x = pattern.indices(LENGTH, gang.index(), gang.size())
                .mapToLong(index -> index + salt)
                .toArray();
        gang.register("x", x, pattern, LENGTH);
        long sum = 0;
        for (int i = gang.firstIteration(); i < ITERATIONS; i++) {
            if (i >= ITERATIONS / 2) {
                gang.requestSize(laterSize);
            }
            if (i % 5 == 0 && i != gang.firstIteration()) {
                gang.requestCheckpoint();
            }
            gang.beginIteration(i);
            sum = iterate(context, x);
        }
        return sum;
    }

    /** Calls two like itself, and then a gang, unless its size is 0. */
    @Offload
    static long parent(TaskContext context, int depth, long salt, int gangSize) {
        if (depth == 0) {
            return plainSum(salt);
        }
        StormTasks tasks = StormTasks.on(context).with(HARDY);
        Task<Long> left = tasks.parent(depth - 1, 2 * salt, gangSize);
        Task<Long> right = tasks.parent(depth - 1, 2 * salt + 1, 0);
        long own = depth == 1 && gangSize > 0
                ? tasks.with(ofSize(gangSize)).rigid(salt).join().get(0)
                : plainSum(salt);
        return 31 * left.join() + 7 * right.join() + own;
    }

    private static long iterate(TaskContext context, long[] x) throws MPIException {
        long[] sum = {LongStream.of(x).sum()};
        context.require(Intracomm.class).allReduce(sum, 1, MPI.LONG, MPI.SUM);
        Arrays.setAll(x, k -> 3 * x[k] + sum[0]);
        return sum[0];
    }

    private static long plainSum(long salt) {
        long sum = LongStream.range(0, LENGTH).map(index -> index + salt).sum();
        for (int i = 1; i < ITERATIONS; i++) {
            sum *= 3 + LENGTH;
        }
        return sum;
    }

    private static long plainParent(int depth, long salt) {
        return plainSum(salt)
                + (depth == 0 ? 0 : 31 * plainParent(depth - 1, 2 * salt) + 7 * plainParent(depth - 1, 2 * salt + 1));
    }

    private static TaskOptions ofSize(int members) {
        return HARDY.withGang(GangSize.of(members));
    }

    private void round(int round) {
        long salt = random.nextLong();
        int members = nextGangSize();
        int nextRanks = random.nextInt(Math.max(members, FEWEST_RANKS), mostRanks + 1);
        boolean nestsAGang = round % 2 == 0;
        Task<Long> parent = tasks.parent(DEPTH, salt, nestsAGang ? 1 + random.nextInt(FEWEST_RANKS) : 0);
        List<Task<List<Long>>> solvers =
                nestsAGang ? List.of() : List.of(tasks.malleable(salt, 1 + random.nextInt(mostRanks)));
        // A rigid gang fails at once in a run that is too small for it.
        if (members > ranks) {
            resize(nextRanks);
        }
        Task<List<Long>> rigid = tasks.with(ofSize(members)).rigid(salt);
        resize(nextRanks);
        new RandomProgram(runtime, FEWEST_RANKS, salt).run(25);

        assertThat(parent.join()).isEqualTo(plainParent(DEPTH, salt));
        assertThat(rigid.join()).hasSize(members).containsOnly(plainSum(salt));
        solvers.forEach(solver -> assertThat(solver.join()).containsOnly(plainSum(salt)));
    }

    private int nextGangSize() {
        if (gangSizes.isEmpty()) {
            IntStream.rangeClosed(1, mostRanks).forEach(gangSizes::add);
            Collections.shuffle(gangSizes, random);
        }
        return gangSizes.remove(0);
    }

    private void resize(int size) {
        runtime.resize(size);
        ranks = size;
    }
}
