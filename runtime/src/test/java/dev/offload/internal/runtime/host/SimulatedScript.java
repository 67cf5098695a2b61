package dev.offload.internal.runtime.host;

import dev.offload.TaskOptions;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * What one call does. It works in steps, which for a gang are iterations, and shows its vice in one of them.
 *
 * @param badAttempts the vice shows in the attempts up to this number
 * @param savesEvery it asks for a checkpoint before each step whose number this divides; 0 for never
 * @param wantsSize the size that a gang asks for from half-way on, or 0
 */
record SimulatedScript(
        int number,
        CallOptions options,
        int steps,
        long stepNanos,
        SimulatedTask.Vice vice,
        int badStep,
        int badAttempts,
        int savesEvery,
        int wantsSize,
        List<Child> children) {
    /** The length of a gang's distributed array. Large gangs have empty parts. */
    static final int CELLS = 5;

    private static final TaskOptions UNUSED_DEFAULTS =
            TaskOptions.none().withRetries(0).withMaxRankDeaths(1).withKeepResult(true);
    static final TaskMethod METHOD =
            new TaskMethod(TaskInvoker.class, 0, "Model.task", "Model.task", 0, UNUSED_DEFAULTS);

    /** What a parent does next, once it has made a call. */
    enum Then {
        GOES_ON,
        JOINS,
        CANCELS
    }

    /** A call that the task makes. Its inputs are the numbers of earlier ones. */
    record Child(SimulatedScript script, List<Integer> inputs, Then then) {}

    static long mix(long state, long value) {
        return new SplittableRandom(state).nextLong() + value;
    }

    /** A gang's results add up to the same at any size. */
    static long valueOf(Payload result, Codec codec) {
        Object decoded = codec.decode(result);
        return decoded instanceof List<?> parts
                ? parts.stream().mapToLong(Long.class::cast).sum()
                : (Long) decoded;
    }

    /** Each cell depends on all of the iteration before. */
    static void iterate(long[] cells, long sumOfAll) {
        Arrays.setAll(cells, i -> mix(cells[i], sumOfAll));
    }

    boolean isGang() {
        return options.gang() != null;
    }

    boolean isParent() {
        return !children.isEmpty();
    }

    boolean savesBefore(int step) {
        return savesEvery > 0 && step % savesEvery == 0;
    }

    CallName name() {
        return new CallName(METHOD.name(), 1, number, "");
    }

    Payload argument() {
        return Payload.of(ByteBuffer.allocate(Integer.BYTES).putInt(number).array());
    }

    /** {@code values} are the results of its inputs, and then the residents that it reads. */
    long start(List<Long> values) {
        return values.stream().reduce((long) number, SimulatedScript::mix);
    }

    /** What a sequential run gives. */
    long resultOf(List<Long> values) {
        long state = start(values);
        if (isGang()) {
            long[] cells = LongStream.range(state, state + CELLS).toArray();
            for (int step = 0; step < steps; step++) {
                iterate(cells, LongStream.of(cells).sum());
            }
            return LongStream.of(cells).sum();
        }
        List<Long> results = new ArrayList<>();
        for (Child child : children) {
            long result = child.script.resultOf(
                    child.inputs.stream().map(results::get).toList());
            results.add(result);
            state = child.then == Then.CANCELS ? state : mix(state, result);
        }
        return state;
    }

    @Override
    public String toString() {
        return "script " + number + " (" + steps + " steps, " + vice + ", " + children.size() + " children, " + options
                + ")";
    }
}
