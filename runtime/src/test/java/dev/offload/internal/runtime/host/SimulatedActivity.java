package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.runtime.loop.channels.Delivery;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.AttemptRequestCodec;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** An attempt as its rank runs it, and what really became of it, whatever the host believes. */
abstract class SimulatedActivity {
    static final String OWN_EXCEPTION = "threw its own";

    final SimulatedWorld world;
    final SimulatedMixRank rank;
    final AttemptEffect.Dispatch dispatch;
    final Call call;
    final List<Call> awaited;
    final SimulatedScript script;
    /** Null for a task without needs. */
    final TaskPlan plan;
    /** The results of its inputs, and then the residents that it reads. */
    final List<Long> values = new ArrayList<>();

    boolean threwItsOwn;
    boolean declined;
    boolean stopped;

    private final SimulatedCopies.Loan loan;
    private BooleanSupplier answered;
    private Runnable afterAnswer;
    private Runnable afterSave;
    private boolean ended;
    private long timeoutAtNanos = NEVER;
    private long graceEndsAtNanos = NEVER;
    private long verdictArrivedAtNanos = NEVER;
    /** The attempt that the host knew in time to be waiting under this one. */
    private SimulatedActivity buried;

    SimulatedActivity(SimulatedMixRank rank, Delivery delivery, SimulatedScript script) {
        this.rank = rank;
        this.script = script;
        world = rank.world;
        dispatch = delivery.dispatch();
        call = delivery.call();
        List<Payload> parts = delivery.plan();
        plan = parts.isEmpty() ? null : TaskPlan.unpack(parts.get(0));
        loan = plan == null ? null : rank.copies.loanFor(plan, parts.subList(1, parts.size()));
        awaited = delivery.arguments().awaited();
        delivery.inputs().forEach(input -> values.add(SimulatedScript.valueOf(input, rank.codec)));
    }

    /** The task's own code. */
    abstract void run();

    abstract void onAnswer(List<Payload> parts);

    long id() {
        return dispatch.attempt();
    }

    void reportTaken(SimulatedActivity below) {
        rank.ringOut.send(() -> {
            buried = below != null && world.nowNanos() < below.graceEndsAtNanos - MILLISECOND ? below : null;
            rank.host.accept(new Event.Taken(rank.id, id()));
        });
    }

    void begin() {
        if (loan != null && !loan.open(values)) {
            declined = true;
            end(new RankReport.Declined(rank.id, id()));
            return;
        }
        spend(world.nanosBetween(MICROSECOND, MILLISECOND), () -> {
            long timeoutNanos = script.options().policy().timeoutNanos();
            if (timeoutNanos > 0) {
                timeoutAtNanos = world.nowNanos() + timeoutNanos;
                rank.report(new RankReport.Running(rank.id, id()));
            }
            run();
        });
    }

    /** The host has sent the signal. */
    void startGrace() {
        graceEndsAtNanos = world.nowNanos() + SimulatedCluster.CANCEL_GRACE_NANOS;
    }

    boolean isOverdue() {
        return Math.min(world.nowNanos(), verdictArrivedAtNanos) >= Math.min(timeoutAtNanos, graceEndsAtNanos);
    }

    void onStop(boolean interrupt) {
        stopped = true;
        world.markIf(!equals(rank.stack.peek()), SimulationMixBranch.PARENT_CANCELLED_WHILE_BURIED);
        if (interrupt && !isListening() && script.vice() != SimulatedTask.Vice.LOOPS) {
            fail("threw an interrupt");
        } else {
            onSaved();
        }
    }

    boolean isListening() {
        return answered != null;
    }

    boolean goOnIfAnswered() {
        if (!answered.getAsBoolean()) {
            return false;
        }
        answered = null;
        afterAnswer.run();
        return true;
    }

    void onSaved() {
        Runnable next = afterSave;
        afterSave = null;
        if (next != null) {
            next.run();
        }
    }

    /** Lets the rank read its ring until the condition holds. */
    void listenUntil(BooleanSupplier condition, Runnable then) {
        answered = condition;
        afterAnswer = then;
    }

    void save(Event news, Runnable then) {
        rank.report(news);
        afterSave = then;
        if (stopped) {
            onSaved();
        }
    }

    void ask(AttemptRequest request) {
        rank.report(new RankReport.Asked(rank.id, id(), AttemptRequestCodec.pack(request, rank.codec)));
    }

    /** Goes on after a while, unless the attempt has ended by then. */
    void spend(long nanos, Runnable then) {
        rank.after(nanos, () -> {
            if (!ended) {
                then.run();
            }
        });
    }

    void work(int step, boolean mayBeBad, Runnable then) {
        boolean bad = mayBeBad && step == script.badStep() && dispatch.number() <= script.badAttempts();
        switch (bad ? script.vice() : SimulatedTask.Vice.NONE) {
            case NONE, SPOILS_ITS_RANK -> spend(script.stepNanos(), then);
            case THROWS_LASTING -> spend(script.stepNanos(), this::failLasting);
            case THROWS -> spend(script.stepNanos(), () -> fail(OWN_EXCEPTION));
            case KILLS_ITS_RANK -> spend(script.stepNanos(), () -> rank.die(SimulatedProcess.CRASHED_BY_TASK));
            case LOOPS -> world.trace(rank.id, "loops");
        }
    }

    void succeed(long result) {
        rank.cluster.ambush.onMessage(RankReport.Returned.class, rank);
        if (loan != null) {
            loan.commit(result);
        }
        end(new RankReport.Returned(
                rank.id, id(), script.stepNanos(), new Result(rank.codec.encode(result), List.of(), 0)));
    }

    void fail(String what) {
        rank.exceptions++;
        threwItsOwn = what.equals(OWN_EXCEPTION);
        end(new RankReport.Threw(rank.id, id(), new Thrown(what, "", "", "").pack()));
    }

    private void failLasting() {
        world.markIf(rank.gang != null, SimulationMixBranch.LASTING_ERROR_IN_MEMBER);
        world.markIf(rank.stack.size() > 1, SimulationMixBranch.LASTING_ERROR_ON_WAITING_PARENT);
        threwItsOwn = true;
        rank.stopped = true;
        LastingError error = new LastingError("an error", world.chance(0.8) ? "own" : null);
        end(new RankReport.Threw(rank.id, id(), new Thrown(OWN_EXCEPTION, "", "", "").pack(), error));
    }

    @Override
    public String toString() {
        return "attempt " + id() + " of task " + call.id + ", " + script + (plan == null ? "" : ", " + plan);
    }

    private void end(Event verdict) {
        ended = true;
        rank.stack.pop();
        if (loan != null) {
            loan.close();
        }
        rank.ringOut.send(() -> {
            verdictArrivedAtNanos = world.nowNanos();
            if (buried != null && buried.graceEndsAtNanos != NEVER) {
                buried.startGrace(); // It could not have stopped before.
            }
            rank.host.accept(verdict);
        });
    }
}
