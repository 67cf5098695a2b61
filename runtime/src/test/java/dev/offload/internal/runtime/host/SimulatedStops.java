package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import java.util.Optional;
import java.util.function.Consumer;

/** Follows {@code IterationStops}: where a member is to stop for a checkpoint. */
final class SimulatedStops {
    private long attempt;
    private long begun;
    private long stopAt;
    private Signal stop;
    private Runnable heldUp;
    private boolean held;

    long hold(long attempt) {
        switchTo(attempt);
        held = attempt == this.attempt;
        return begun;
    }

    void stopAt(long attempt, long iteration, Signal stop) {
        if (attempt != this.attempt) {
            return;
        }
        check(iteration > begun, "a member was told to stop at an iteration that it has begun", iteration);
        stopAt = iteration;
        this.stop = stop;
        held = false;
        Runnable next = heldUp;
        heldUp = null;
        if (next != null) {
            next.run();
        }
    }

    /** {@code then} gets the signal that named this iteration, if any. Returns false if that has to wait. */
    boolean begin(long attempt, Consumer<Optional<Signal>> then) {
        switchTo(attempt);
        if (held) {
            heldUp = () -> begin(attempt, then);
            return false;
        }
        then.accept(++begun == stopAt ? Optional.of(stop) : Optional.empty());
        return true;
    }

    private void switchTo(long next) {
        if (next > attempt) {
            attempt = next;
            begun = 0;
            stopAt = 0;
            held = false;
        }
    }
}
