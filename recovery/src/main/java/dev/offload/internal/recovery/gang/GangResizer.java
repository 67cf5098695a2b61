package dev.offload.internal.recovery.gang;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.AttemptEffect.Instruction;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.MemberReport.CheckpointPart.Reason;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.data.YoungDalyInterval;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.ReadyTasks;
import dev.offload.internal.recovery.state.RunClock;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * Has iterative gangs stop for gang checkpoints, and for resizes by DMRlib's policy. The members need no collective for
 * that: each says how far it has got, and waits at its next iteration until it is told the first that none has begun.
 */
public final class GangResizer {
    private final Gangs gangs;
    private final RankPool pool;
    private final ReadyTasks ready;
    private final ToIntFunction<PendingTask> room;
    private final YoungDalyInterval interval;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    /** {@code room} says how many more members of a task could start now. */
    public GangResizer(
            Gangs gangs,
            RankPool pool,
            ReadyTasks ready,
            ToIntFunction<PendingTask> room,
            YoungDalyInterval interval,
            RunClock clock,
            Consumer<Effect> effects) {
        this.gangs = gangs;
        this.pool = pool;
        this.ready = ready;
        this.room = room;
        this.interval = interval;
        this.clock = clock;
        this.effects = effects;
    }

    /** {@code workWaits} says whether any task is ready, and has no rank. */
    public void sweep(boolean workWaits) {
        for (Gang gang : gangs.all()) {
            GangAttempt attempt = gang.attempt;
            if (attempt == null && gang.hasLeavingRank()) {
                gangs.disband(gang);
            } else if (attempt != null && gang.isRunning() && !attempt.asked) {
                askIfDue(gang, attempt, workWaits);
            }
        }
    }

    void onAtIteration(GangAttempt attempt, int member, long begunThere) {
        attempt.iterations.add(member, begunThere).ifPresent(begun -> {
            long earliest = attempt.nextSize == 0 ? 0 : attempt.spec.inhibitorIterations();
            // Not before one iteration is done: a gang checkpoint forgives deaths, and a resize takes time.
            long stopAt = Math.max(Math.max(1, earliest), Collections.max(begun)) + 1;
            tellAll(attempt, attempt.nextSize == 0 ? Instruction.CHECKPOINT_AT : Instruction.YIELD_AT, stopAt);
        });
    }

    void onWantsSize(GangAttempt attempt, int size) {
        attempt.task.gang().onAskedFor(size);
        attempt.nextSize = attempt.nextSize == 0 ? 0 : size;
    }

    void onCheckpointPart(Gang gang, GangAttempt attempt, int member, MemberReport.CheckpointPart report) {
        if (attempt.checkpointParts.isEmpty()) {
            attempt.firstPartAtNanos = clock.nowNanos();
            attempt.checkpointBytes = 0;
        }
        Location large = report.large();
        attempt.checkpointBytes +=
                large == null ? report.part().length() : large.bytes().length();
        attempt.checkpointParts
                .add(member, report)
                .ifPresent(parts -> onCheckpoint(gang, attempt, parts, report.reason()));
    }

    private void onCheckpoint(Gang gang, GangAttempt attempt, List<MemberReport.CheckpointPart> parts, Reason reason) {

        attempt.checkpointedAtNanos = clock.nowNanos();
        attempt.ofMembers.forEach(each -> each.onSaved(ready.isSuspended()));
        // What goes through the stores is timed when it is written behind.
        if (parts.stream().allMatch(part -> part.large() == null)) {
            interval.onWritten(attempt.checkpointBytes, clock.nowNanos() - attempt.firstPartAtNanos);
        }
        effects.accept(new OutcomeEffect.CheckpointGang(attempt.task.id, parts));
        if (reason == Reason.YIELD) {
            startAgainAtNextSize(gang, attempt);
        } else {
            attempt.asked &= reason != Reason.ASKED;
        }
    }

    private void startAgainAtNextSize(Gang gang, GangAttempt attempt) {
        if (attempt.nextSize != 0) {
            attempt.task.gang().aimFor(attempt.nextSize);
        }
        gangs.disband(gang, () -> ready.requeue(attempt.task));
    }

    private void askIfDue(Gang gang, GangAttempt attempt, boolean workWaits) {
        boolean mayResize = attempt.spec.min() < attempt.spec.max()
                && !ready.isSuspended()
                && clock.nowNanos() - attempt.beganAtNanos >= attempt.spec.inhibitorNanos();
        attempt.nextSize = mayResize ? nextSize(gang, attempt, workWaits) : 0;
        boolean checkpointDue = ready.isSuspended()
                ? !attempt.ofMembers.get(0).hasSavedSinceSuspension()
                : clock.nowNanos() - attempt.checkpointedAtNanos >= interval.nanosFor(attempt.checkpointBytes);
        if (attempt.nextSize != 0 || checkpointDue) {
            attempt.asked = true;
            tellAll(attempt, Instruction.ASK_ITERATION, 0);
        }
    }

    /** 0 if the gang stays as it is. */
    private int nextSize(Gang gang, GangAttempt attempt, boolean workWaits) {
        int size = gang.size();
        int askedSize = attempt.task.gang().askedSize();
        int preferred = askedSize != 0 ? askedSize : attempt.spec.preferred();
        int max = askedSize != 0 ? askedSize : attempt.spec.max();
        int ranks = pool.workers().size();
        if (gang.hasLeavingRank()) {
            return ranks >= attempt.spec.min() ? Math.min(size, ranks) : 0;
        }
        if (size > preferred && workWaits) {
            return preferred;
        }
        int reach = size < max && !pool.isStarting() ? size + room.applyAsInt(attempt.task) : size;
        int grown = Math.min(Math.min(reach, ranks), workWaits ? preferred : max);
        return grown > size ? grown : 0;
    }

    private void tellAll(GangAttempt attempt, Instruction instruction, long iteration) {
        attempt.ofMembers.forEach(each -> tell(each, instruction, iteration));
    }

    private void tell(Attempt ofMember, Instruction instruction, long iteration) {
        effects.accept(new AttemptEffect.Tell(ofMember.rank.id, instruction, ofMember.id, iteration));
    }
}
