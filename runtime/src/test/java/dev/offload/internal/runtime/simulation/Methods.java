package dev.offload.internal.runtime.simulation;

import dev.offload.Gang;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.Out;
import dev.offload.TaskContext;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The task methods. Each hands the number of its script, and the values that it was given, to the rank it is on. */
final class Methods {
    /** An interface, so that the host's analysis of the tasks' code does not go on into the simulation. */
    interface Runner {
        /** {@code written} is the resident that the task writes, or null. */
        long[] run(TaskContext context, int script, List<Object> values, long[] written) throws InterruptedException;
    }

    static final ThreadLocal<Runner> RUNNER = new ThreadLocal<>();

    private Methods() {}

    @Offload
    static long[] plain(TaskContext context, int script, List<Object> inputs) throws InterruptedException {
        return RUNNER.get().run(context, script, inputs, null);
    }

    /** Its second element is what counts. */
    @Offload
    static List<long[]> parts(TaskContext context, int script, List<Object> inputs) throws InterruptedException {
        long[] result = RUNNER.get().run(context, script, inputs, null);
        return List.of(new long[result.length], result, new long[result.length]);
    }

    @Offload
    @Gang
    static long[] gang(TaskContext context, int script, List<Object> inputs) throws InterruptedException {
        return RUNNER.get().run(context, script, inputs, null);
    }

    @Offload
    static long[] read(TaskContext context, int script, List<Object> inputs, @In long[] resident)
            throws InterruptedException {
        return RUNNER.get().run(context, script, with(inputs, resident), null);
    }

    @Offload
    static long[] readMapped(TaskContext context, int script, List<Object> inputs, @In LongBuffer resident)
            throws InterruptedException {
        return RUNNER.get().run(context, script, with(inputs, resident.get(0), 0, resident.get(Script.STAMP)), null);
    }

    @Offload
    static long[] overwrite(TaskContext context, int script, List<Object> inputs, @Out long[] resident)
            throws InterruptedException {
        return RUNNER.get().run(context, script, inputs, resident);
    }

    @Offload
    static long[] update(TaskContext context, int script, List<Object> inputs, @InOut long[] resident)
            throws InterruptedException {
        return RUNNER.get().run(context, script, with(inputs, resident), resident);
    }

    @Offload
    static long[] combine(
            TaskContext context, int script, List<Object> inputs, @InOut long[] resident, @In long[] other)
            throws InterruptedException {
        return RUNNER.get().run(context, script, with(with(inputs, resident), other), resident);
    }

    private static List<Object> with(List<Object> values, long... value) {
        List<Object> all = new ArrayList<>(values);
        all.add(Arrays.copyOf(value, Script.SMALL_LONGS));
        return all;
    }
}
