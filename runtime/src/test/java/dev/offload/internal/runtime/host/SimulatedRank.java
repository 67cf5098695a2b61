package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.runtime.protocol.Thrown;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** A rank that keeps the protocol of {@code RankLoop} and {@code RankControl} for plain tasks. */
final class SimulatedRank extends SimulatedProcess {
    private static final Thrown EXCEPTION = new Thrown("threw", "", "", "");

    final List<SimulatedAttempt> begun = new ArrayList<>();
    /** Stays as it is when the rank dies. */
    SimulatedAttempt running;

    private boolean spoiled;
    private final Queue<SimulatedAttempt> arrived = new ArrayDeque<>();
    private long takenOrSkippedUpTo;

    SimulatedRank(SimulatedWorld world, RankId id, String node, boolean exact, Consumer<Event> host) {
        super(world, id, node, exact, host);
    }

    void send(SimulatedAttempt attempt) {
        ringIn.send(() -> act(() -> {
            arrived.add(attempt);
            beginNext();
        }));
    }

    @Override
    void onSignal(Signal signal, long first, long second) {
        switch (signal) {
            case PING -> tell(lifelineOut, new RankReport.Heard(id));
            case RECALL -> skipUpTo(first);
            case STOP -> stop(first, second == 1);
            case SAVED -> goOnAfterSave();
            case GO -> goOnAfterError();
            default -> throw new AssertionError("the dispatcher has no reason to send " + signal);
        }
    }

    private void skipUpTo(long attempt) {
        world.markIf(attempt > takenOrSkippedUpTo, SimulationBranch.RECALLED);
        tell(lifelineOut, new RankReport.Recalled(id, takenOrSkippedUpTo, attempt));
        takenOrSkippedUpTo = Math.max(takenOrSkippedUpTo, attempt);
    }

    private void stop(long attempt, boolean interrupt) {
        if (running != null && running.id() == attempt) {
            running.stopped = true;
            if (interrupt && running.viceOfStep() != SimulatedTask.Vice.LOOPS) {
                end(new RankReport.Threw(id, attempt, EXCEPTION.pack()));
            } else {
                goOnAfterSave();
            }
        }
    }

    private void throwLasting(String signature) {
        stopped = true;
        end(new RankReport.Threw(id, running.id(), EXCEPTION.pack(), new LastingError("an error", signature)));
    }

    private void goOnAfterError() {
        check(stopped && !spoiled, "a rank was told to go on that should not", this);
        world.mark(SimulationBranch.KEPT_AFTER_LASTING_ERROR);
        stopped = false;
        beginNext();
    }

    private void beginNext() {
        while (running == null && !stopped && !arrived.isEmpty()) {
            SimulatedAttempt next = arrived.remove();
            if (next.id() > takenOrSkippedUpTo) {
                begin(next);
            }
        }
    }

    private void begin(SimulatedAttempt attempt) {
        world.trace(id, attempt.dispatch);
        takenOrSkippedUpTo = attempt.id();
        running = attempt;
        begun.add(attempt);
        if (attempt.dispatch.announce() && !exact) {
            tell(lifelineOut, new Event.Taken(id, attempt.id()));
        }
        tell(ringOut, new Event.Taken(id, attempt.id()));
        spend(world.nanosBetween(MICROSECOND, MILLISECOND), this::enterTaskCode);
    }

    private void enterTaskCode() {
        long timeoutNanos = running.task.policy().timeoutNanos();
        if (timeoutNanos > 0) {
            running.dueBy(world.nowNanos() + timeoutNanos);
            tell(ringOut, new RankReport.Running(id, running.id()));
        }
        startStep();
    }

    private void startStep() {
        if (spoiled) {
            world.mark(SimulationBranch.SPOILED_BY_RANK);
            throwLasting("spoiled");
            return;
        }
        switch (running.viceOfStep()) {
            case THROWS_LASTING -> spend(running.task.stepNanos(), () -> throwLasting("own"));
            case SPOILS_ITS_RANK -> {
                spoiled = true;
                spend(running.task.stepNanos(), this::finishStep);
            }
            case NONE -> spend(running.task.stepNanos(), this::finishStep);
            case THROWS ->
                spend(running.task.stepNanos(), () -> end(new RankReport.Threw(id, running.id(), EXCEPTION.pack())));
            case KILLS_ITS_RANK -> spend(running.task.stepNanos(), () -> die(CRASHED_BY_TASK));
            case LOOPS -> world.trace(id, "loops");
        }
    }

    private void finishStep() {
        boolean last = running.isInLastStep();
        running.progress = running.progress.next();
        Payload bytes = running.task.pack(running.progress);
        if (last) {
            end(new RankReport.Returned(id, running.id(), running.task.stepNanos(), new Result(bytes, List.of(), 0)));
            return;
        }
        tell(ringOut, new RankReport.Saved(id, running.id(), bytes));
        running.awaitsSave = true;
        if (running.stopped) {
            goOnAfterSave();
        }
    }

    private void goOnAfterSave() {
        if (running != null && running.awaitsSave) {
            running.awaitsSave = false;
            startStep();
        }
    }

    private void end(Event verdict) {
        SimulatedAttempt attempt = running;
        running = null;
        exceptions += verdict instanceof RankReport.Threw ? 1 : 0;
        ringOut.send(() -> {
            attempt.onVerdictArrived(world.nowNanos());
            world.markIf(fenced && verdict instanceof RankReport.Returned, SimulationBranch.RESULT_CAME_AFTER_FENCE);
            host.accept(verdict);
        });
        world.after(world.nanosBetween(MICROSECOND, MILLISECOND), () -> act(this::beginNext));
    }

    /** Goes on with the running attempt after a while, unless an interrupt has ended it by then. */
    private void spend(long nanos, Runnable then) {
        SimulatedAttempt attempt = running;
        world.after(
                nanos,
                () -> act(() -> {
                    if (attempt.equals(running)) {
                        then.run();
                    }
                }));
    }
}
