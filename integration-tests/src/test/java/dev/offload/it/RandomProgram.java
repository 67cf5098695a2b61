package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Out;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A seeded program over a few residents, and the same program run plainly. */
final class RandomProgram {
    private static final int RESIDENTS = 5;
    private static final int LENGTH = 3000;

    private final SplittableRandom random;
    private final OffloadRuntime runtime;
    private final RandomProgramTasks tasks;
    private final List<long[]> plain = new ArrayList<>();
    private final List<Resident<long[]>> residents = new ArrayList<>();
    private final Map<Task<Long>, Long> expected = new LinkedHashMap<>();
    private final int ranks;

    RandomProgram(OffloadRuntime runtime, int ranks, long seed) {
        this.runtime = runtime;
        this.ranks = ranks;
        random = new SplittableRandom(seed);
        tasks = RandomProgramTasks.on(runtime).with(TaskOptions.none().withMaxRankDeaths(1000));
    }

    @Offload
    static long stir(@InOut long[] target, long salt) {
        Arrays.setAll(target, i -> target[i] * 31 + salt + i);
        return target[7];
    }

    @Offload
    static long mix(@In long[] source, @InOut long[] target) {
        Arrays.setAll(target, i -> target[i] * 7 + source[LENGTH - 1 - i]);
        return target[7];
    }

    @Offload
    static long trade(@InOut long[] one, @InOut long[] other) {
        return mix(one, other) + mix(other, one);
    }

    @Offload
    static long overwrite(@Out long[] target, long salt) {
        Arrays.setAll(target, i -> salt ^ i);
        return salt;
    }

    @Offload
    static long digest(@In long[] source) {
        return Arrays.hashCode(source);
    }

    @Offload(retries = 1)
    static long stumble(TaskContext context, @InOut long[] target) {
        long result = stir(target, 5);
        if (context != null && context.attempt() == 1) {
            throw new IllegalStateException("after a write");
        }
        return result;
    }

    void run(int steps) {
        for (int i = 0; i < RESIDENTS; i++) {
            plain.add(random.longs(LENGTH).toArray());
            residents.add(runtime.resident(plain.get(i)));
        }
        for (int step = 0; step < steps; step++) {
            step(random.nextInt(RESIDENTS), random.nextInt(RESIDENTS), random.nextLong());
        }
        expected.forEach(
                (task, result) -> assertThat(task.join()).as("%s", task).isEqualTo(result));
        for (int i = 0; i < RESIDENTS; i++) {
            assertThat(residents.get(i).read()).isEqualTo(plain.get(i));
            residents.get(i).close();
        }
    }

    private void step(int a, int b, long salt) {
        Resident<long[]> one = residents.get(a);
        Resident<long[]> other = residents.get(b);
        switch (random.nextInt(16)) {
            case 0, 1, 2 -> expected.put(tasks.stir(one, salt), stir(plain.get(a), salt));
            case 3, 4, 5 -> expected.put(tasks.mix(one, other), mix(plain.get(a), plain.get(b)));
            case 6, 7 -> expected.put(tasks.trade(one, other), trade(plain.get(a), plain.get(b)));
            case 8 -> expected.put(tasks.overwrite(one, salt), overwrite(plain.get(a), salt));
            case 9, 10 -> expected.put(tasks.digest(one), digest(plain.get(a)));
            case 11 -> expected.put(tasks.stir(one, tasks.digest(other)), stir(plain.get(a), digest(plain.get(b))));
            case 12 -> expected.put(tasks.stumble(one), stumble(null, plain.get(a)));
            case 13 -> assertThat(one.read()).isEqualTo(plain.get(a));
            case 14 -> runtime.migrate(a % ranks, (a + 1 + b % (ranks - 1)) % ranks);
            default -> {
                one.close();
                residents.set(a, runtime.resident(plain.get(a)));
            }
        }
    }
}
