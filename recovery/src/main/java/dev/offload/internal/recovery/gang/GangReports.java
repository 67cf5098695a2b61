package dev.offload.internal.recovery.gang;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.data.TaskOutputs;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.ReadyTasks;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.tasks.BlamePolicy;
import dev.offload.internal.recovery.tasks.TaskGraph;
import java.util.function.Consumer;

/** Turns what the members of a gang say, and their deaths, into one outcome of their task. */
public final class GangReports implements MemberReport.Handler<Rank> {
    /** A member of a gang that is running. */
    private record Sender(Gang gang, GangAttempt attempt, int index) {
        Attempt ownAttempt() {
            return attempt.ofMembers.get(index);
        }
    }

    private final Gangs gangs;
    private final GangResizer resizer;
    private final TaskGraph graph;
    private final ReadyTasks ready;
    private final BlamePolicy blamePolicy;
    private final TaskOutputs outputs;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    public GangReports(
            Gangs gangs,
            GangResizer resizer,
            TaskGraph graph,
            ReadyTasks ready,
            BlamePolicy blamePolicy,
            TaskOutputs outputs,
            RunClock clock,
            Consumer<Effect> effects) {
        this.gangs = gangs;
        this.resizer = resizer;
        this.graph = graph;
        this.ready = ready;
        this.blamePolicy = blamePolicy;
        this.outputs = outputs;
        this.clock = clock;
        this.effects = effects;
    }

    /** Whether the member's gang is running a task. If not, its reports are to be dropped. */
    public boolean counts(Rank member) {
        return gangs.of(member).isRunning();
    }

    @Override
    public void onAtIteration(Rank member, MemberReport.AtIteration report) {
        Sender sender = senderOf(member);
        if (report.attempt() == sender.ownAttempt().id) {
            resizer.onAtIteration(sender.attempt, sender.index, report.begun());
        }
    }

    @Override
    public void onWantsSize(Rank member, MemberReport.WantsSize report) {
        Sender sender = senderOf(member);
        if (report.attempt() == sender.ownAttempt().id) {
            resizer.onWantsSize(sender.attempt, report.size());
        }
    }

    @Override
    public void onCheckpointPart(Rank member, MemberReport.CheckpointPart report) {
        Sender sender = senderOf(member);
        if (report.attempt() == sender.ownAttempt().id && !restartIfStale(sender)) {
            outputs.onShown(sender.attempt.task);
            resizer.onCheckpointPart(sender.gang, sender.attempt, sender.index, report);
        }
    }

    @Override
    public void onPresent(Rank member, MemberReport.Present report) {
        Sender sender = senderOf(member);
        if (sender.attempt.rollCall.add(sender.index, true).isPresent()) {
            gangs.disband(sender.gang, () -> judgeThrow(sender));
        }
    }

    public void onReturned(Rank member, RankReport.Returned report) {
        Sender sender = senderOf(member);
        member.removeAttempt(sender.ownAttempt(), clock.nowNanos());
        if (restartIfStale(sender)) {
            outputs.discard(member, report.result());
            return;
        }
        sender.attempt.results.add(sender.index, report.result()).ifPresent(results -> {
            gangs.endAttempt(sender.gang);
            graph.completeGang(sender.attempt.task, sender.gang.members, report.elapsedNanos(), results);
        });
    }

    /** A member's death makes the others' MPI calls throw, and that news may come first. So all are asked. */
    public void onThrew(Rank member, RankReport.Threw report) {
        Sender sender = senderOf(member);
        GangAttempt attempt = sender.attempt;
        member.removeAttempt(sender.ownAttempt(), clock.nowNanos());
        if (attempt.threw == null && !restartIfStale(sender)) {
            attempt.threw = new Failure.Threw(member.id, member.node.name, report.thrown());
            attempt.excused = report.lasting() != null && BlamePolicy.excuse(sender.ownAttempt());
            for (Rank each : sender.gang.members) {
                effects.accept(new AttemptEffect.Tell(each.id, AttemptEffect.Instruction.ROLL_CALL, 0, 0));
            }
        }
    }

    public void onDeclined(Rank member) {
        Sender sender = senderOf(member);
        gangs.disband(sender.gang, () -> ready.requeue(sender.attempt.task));
    }

    /** Returns how many tasks run again. */
    public int onEnded(Rank member, String cause) {
        Gang gang = gangs.of(member);
        GangAttempt attempt = gang.disbanded ? null : gang.attempt;
        gangs.disband(gang, () -> judgeLoss(requireNonNull(attempt), gang, member, cause));
        return attempt == null ? 0 : 1;
    }

    /** Returns whether the gang has read a value that no longer counts. */
    private boolean restartIfStale(Sender sender) {
        boolean stale = outputs.isStale(sender.attempt.task);
        if (stale) {
            gangs.disband(sender.gang, () -> ready.requeue(sender.attempt.task));
        }
        return stale;
    }

    private Sender senderOf(Rank member) {
        Gang gang = gangs.of(member);
        return new Sender(gang, requireNonNull(gang.attempt), gang.members.indexOf(member));
    }

    private void judgeThrow(Sender lastPresent) {
        if (lastPresent.attempt.excused) {
            blamePolicy.replayUncharged(lastPresent.ownAttempt());
        } else {
            blamePolicy.retryOrFail(lastPresent.ownAttempt(), requireNonNull(lastPresent.attempt.threw));
        }
    }

    /** A member that had not begun did not die of the task, but a gang that never starts must end too. */
    private void judgeLoss(GangAttempt attempt, Gang gang, Rank lost, String cause) {
        PendingTask task = attempt.task;
        Attempt own = attempt.ofMembers.isEmpty() ? null : attempt.ofMembers.get(gang.members.indexOf(lost));
        boolean begun = own != null && own.isTaken();
        int failedStarts = !begun && lost.isAtFault() ? task.onFailedStart() : 0;
        if (failedStarts >= RankPool.MAX_FAILED_STARTS) {
            graph.fail(task, new Failure.EndedRanks(failedStarts, lost.id, lost.node.name, cause));
        } else if (own == null) {
            ready.requeue(task);
        } else {
            blamePolicy.onAttemptLost(own, begun && lost.isAtFault(), false, cause);
        }
    }
}
