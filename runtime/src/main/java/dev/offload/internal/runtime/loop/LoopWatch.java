package dev.offload.internal.runtime.loop;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.concurrent.Waits;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Notices that the host's loop has stopped. It counts its own steps and reads no clock: a collection, or the suspension
 * of the process or the machine, holds this thread up as well, and so costs one step.
 */
final class LoopWatch {
    private static final long STEP_NANOS = 1_000_000_000;

    /** A slow disk, or a slow reader of the output, may hold the loop for as long as it likes. */
    private static final Pattern INPUT_OR_OUTPUT =
            Pattern.compile("(java\\.io|java\\.nio\\.file|dev\\.offload\\.internal\\.(store|run|runtime\\.log))\\..*");

    private final AtomicLong cycles = new AtomicLong();
    private final long mostSteps;
    private final Runnable wakeLoop;
    private final Consumer<String> onStopped;
    private final Thread thread = Daemons.create("offload-loop-watch", this::watch);
    private volatile Thread loop = thread;
    private volatile boolean closed;

    /** {@code onStopped} is told where the loop stands. */
    LoopWatch(Duration limit, Runnable wakeLoop, Consumer<String> onStopped) {
        mostSteps = Math.max(2, limit.toNanos() / STEP_NANOS);
        this.wakeLoop = wakeLoop;
        this.onStopped = onStopped;
    }

    /** For the loop's thread, as are the other methods. */
    void start() {
        loop = Thread.currentThread();
        thread.start();
    }

    void onCycle() {
        cycles.lazySet(cycles.getPlain() + 1);
    }

    void close() {
        closed = true;
        Waits.unpark(thread);
    }

    private void watch() {
        long seen = -1;
        for (long steps = 0; !closed; Waits.parkNanos(STEP_NANOS)) {
            Thread.interrupted(); // or a stray interrupt would make each step an instant
            long now = cycles.get();
            steps = now == seen ? steps + 1 : 0;
            seen = now;
            if (steps >= mostSteps) {
                steps = 0;
                judge(loop.getStackTrace());
            } else if (steps > 0) {
                wakeLoop.run();
            }
        }
    }

    private void judge(StackTraceElement[] stack) {
        if (!closed
                && Stream.of(stack)
                        .map(StackTraceElement::getClassName)
                        .noneMatch(INPUT_OR_OUTPUT.asMatchPredicate())) {
            onStopped.accept(Stream.of(stack)
                    .filter(frame -> !frame.getClassName().matches("(java|jdk|sun)\\..*"))
                    .findFirst()
                    .map(frame -> " in " + frame)
                    .orElse(""));
        }
    }
}
