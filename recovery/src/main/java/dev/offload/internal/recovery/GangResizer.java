package dev.offload.internal.recovery;

import java.util.Collections;
import java.util.function.Consumer;

/**
 * Has iterative gangs stop for checkpoints, and for resizes by DMRlib's policy. The members need no collective for that:
 * each says how far it has got, and waits at its next iteration until it is told the first that none has begun.
 */
final class GangResizer {
    private final Gangs gangs;
    private final RankPool pool;
    private final Placement placement;
    private final CheckpointInterval interval;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    GangResizer(
            Gangs gangs,
            RankPool pool,
            Placement placement,
            CheckpointInterval interval,
            RunClock clock,
            Consumer<Effect> effects) {
        this.gangs = gangs;
        this.pool = pool;
        this.placement = placement;
        this.interval = interval;
        this.clock = clock;
        this.effects = effects;
    }

    /** {@code workWaits} says whether any task is ready, and has no rank. */
    void sweep(boolean workWaits) {
        for (Gang gang : gangs.all()) {
            GangRun run = gang.run;
            if (run == null && gang.hasLeavingSeat()) {
                gangs.disband(gang, () -> {});
            } else if (run != null && gang.isRunning() && !run.asked) {
                askIfDue(gang, run, workWaits);
            }
        }
    }

    void onAtIteration(GangRun run, int member, long begunThere) {
        run.iterations.add(member, begunThere).ifPresent(begun -> {
            long earliest = run.askedFor == 0 ? 0 : run.spec.inhibitorIterations();
            // Not before one iteration is done: a gang checkpoint forgives deaths, and a resize takes time.
            long stopAt = Math.max(Math.max(1, earliest), Collections.max(begun)) + 1;
            tellAll(
                    run,
                    run.askedFor == 0 ? AttemptEffect.Instruction.CHECKPOINT_AT : AttemptEffect.Instruction.YIELD_AT,
                    stopAt);
        });
    }

    void onWantsSize(GangRun run, int size) {
        run.task.askedSize = size;
        run.task.gangGoal = size;
        run.askedFor = run.askedFor == 0 ? 0 : size;
    }

    void onCheckpointPart(Gang gang, GangRun run, int member, MemberReport.CheckpointPart saved) {
        if (run.saves.isEmpty()) {
            run.savingSinceNanos = clock.nowNanos();
            run.savedBytes = 0;
        }
        run.savedBytes += saved.part().length();
        run.saves.add(member, saved.part()).ifPresent(all -> {
            Attempt first = run.attempts.get(0);
            run.task.deathsSinceSave = 0;
            run.task.failedStartsSinceSave = 0;
            run.savedAtNanos = clock.nowNanos();
            run.attempts.forEach(attempt -> attempt.savedWhenAsked = placement.isHalted());
            interval.onCheckpoint(run.savedBytes, clock.nowNanos() - run.savingSinceNanos);
            effects.accept(new OutcomeEffect.CheckpointGang(run.task.id, first.rank.id, first.id, all));
            if (saved.reason() == MemberReport.CheckpointPart.Reason.YIELD) {
                yieldSeats(gang, run);
                return;
            }
            run.asked &= saved.reason() != MemberReport.CheckpointPart.Reason.ASKED;
            run.attempts.stream()
                    .skip(1)
                    .forEach(attempt -> effects.accept(new AttemptEffect.Tell(
                            attempt.rank.id, AttemptEffect.Instruction.CHECKPOINTED, attempt.id, 0)));
        });
    }

    private void yieldSeats(Gang gang, GangRun run) {
        if (run.askedFor != 0) {
            run.task.gangGoal = run.askedFor;
        }
        gangs.disband(gang, () -> placement.requeue(run.task));
    }

    private void askIfDue(Gang gang, GangRun run, boolean workWaits) {
        boolean mayResize = run.spec.min() < run.spec.max()
                && !placement.isHalted()
                && clock.nowNanos() - run.beganAtNanos >= run.spec.inhibitorNanos();
        run.askedFor = mayResize ? nextSize(gang, run, workWaits) : 0;
        boolean saveDue = placement.isHalted()
                ? !run.attempts.get(0).savedWhenAsked
                : clock.nowNanos() - run.savedAtNanos >= interval.nanosFor(run.savedBytes);
        if (run.askedFor != 0 || saveDue) {
            run.asked = true;
            tellAll(run, AttemptEffect.Instruction.ASK_ITERATION, 0);
        }
    }

    /** 0 if the gang stays as it is. */
    private int nextSize(Gang gang, GangRun run, boolean workWaits) {
        int size = gang.size();
        int preferred = run.task.askedSize != 0 ? run.task.askedSize : run.spec.preferred();
        int max = run.task.askedSize != 0 ? run.task.askedSize : run.spec.max();
        int ranks = pool.members().size();
        if (gang.hasLeavingSeat()) {
            return ranks >= run.spec.min() ? Math.min(size, ranks) : 0;
        }
        if (size > preferred && workWaits) {
            return preferred;
        }
        int reach = size < max && !pool.isStarting()
                ? size + placement.seatsFor(run.task).size()
                : size;
        int grown = Math.min(Math.min(reach, ranks), workWaits ? preferred : max);
        return grown > size ? grown : 0;
    }

    private void tellAll(GangRun run, AttemptEffect.Instruction cue, long number) {
        run.attempts.forEach(
                attempt -> effects.accept(new AttemptEffect.Tell(attempt.rank.id, cue, attempt.id, number)));
    }
}
