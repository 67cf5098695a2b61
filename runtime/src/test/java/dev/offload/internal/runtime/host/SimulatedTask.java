package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.runtime.call.CallOptions;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A method with its plain argument, and how it behaves. It works in steps, saves after each but the last, and shows its
 * vice in the last.
 *
 * @param badAttempts the vice shows in the attempts up to this number
 * @param bulky whether its saves and its result are too large for a journal record
 */
record SimulatedTask(
        int method,
        int argument,
        CallOptions options,
        int steps,
        long stepNanos,
        Vice vice,
        int badAttempts,
        boolean bulky) {
    private static final int ALWAYS = Integer.MAX_VALUE;
    private static final int BULKY_BYTES = 70_000;

    enum Vice {
        NONE,
        THROWS,
        /** As if a class that it needs were missing. */
        THROWS_LASTING,
        /** It succeeds, but all later attempts on its rank throw. */
        SPOILS_ITS_RANK,
        KILLS_ITS_RANK,
        LOOPS
    }

    /** A save; or, after the last step, the result. Its state depends on every step and every input. */
    record Progress(int stepsDone, long state) {
        static Progress unpack(Payload payload) {
            ByteBuffer bytes = ByteBuffer.wrap(payload.chunks().get(0));
            return new Progress(bytes.getInt(), bytes.getLong());
        }

        Progress next() {
            return new Progress(stepsDone + 1, mix(state, stepsDone));
        }
    }

    static SimulatedTask random(SimulatedWorld world, int number, Vice vice, long longestStepNanos) {
        int steps = world.chance(0.3) ? world.between(2, 4) : 1;
        long stepNanos = world.nanosBetween(5 * MICROSECOND, longestStepNanos);
        boolean timed = vice == Vice.LOOPS || world.chance(0.25);
        long timeoutNanos = timed ? steps * stepNanos + world.nanosBetween(30 * MILLISECOND, 5 * SECOND) : 0;
        TaskPolicy policy = new TaskPolicy(world.between(0, 2), world.between(1, 4), timeoutNanos);
        return new SimulatedTask(
                number % 2,
                number / 2,
                new CallOptions(policy, world.chance(0.8), "", 0, null),
                steps,
                stepNanos,
                vice,
                world.chance(0.5) ? ALWAYS : policy.retries(),
                world.chance(0.02));
    }

    TaskPolicy policy() {
        return options.policy();
    }

    Vice viceIn(int attemptNumber) {
        return attemptNumber <= badAttempts ? vice : Vice.NONE;
    }

    boolean alwaysThrows() {
        return viceIn(ALWAYS) == Vice.THROWS || viceIn(ALWAYS) == Vice.THROWS_LASTING;
    }

    Progress start(List<Progress> inputs) {
        long state = mix(method, argument);
        for (Progress input : inputs) {
            state = mix(state, input.state());
        }
        return new Progress(0, state);
    }

    Progress resultOf(List<Progress> inputs) {
        Progress progress = start(inputs);
        while (progress.stepsDone() < steps) {
            progress = progress.next();
        }
        return progress;
    }

    Payload pack(Progress progress) {
        return Payload.of(ByteBuffer.allocate(bulky ? BULKY_BYTES : Integer.BYTES + Long.BYTES)
                .putInt(progress.stepsDone())
                .putLong(progress.state())
                .array());
    }

    private static long mix(long state, long value) {
        return new SplittableRandom(state).nextLong() + value;
    }
}
