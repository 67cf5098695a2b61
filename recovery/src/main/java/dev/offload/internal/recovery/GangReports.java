package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;

/** Turns what the members of a gang say, and their deaths, into one outcome of their task. */
final class GangReports {
    private final Gangs gangs;
    private final GangResizer resizer;
    private final TaskGraph graph;
    private final Placement placement;
    private final Verdicts verdicts;
    private final Consumer<Effect> effects;

    GangReports(
            Gangs gangs,
            GangResizer resizer,
            TaskGraph graph,
            Placement placement,
            Verdicts verdicts,
            Consumer<Effect> effects) {
        this.gangs = gangs;
        this.resizer = resizer;
        this.graph = graph;
        this.placement = placement;
        this.verdicts = verdicts;
        this.effects = effects;
    }

    /** Returns false for what is the same from any rank. */
    boolean onReport(Rank member, Gang gang, Event.FromRank event) {
        GangRun run = gang.run;
        if (run == null || gang.disbanded || run.attempts.isEmpty()) {
            return true;
        }
        int index = gang.members.indexOf(member);
        if (event instanceof Event.Returned returned) {
            member.held.clear();
            run.results.add(index, returned.result()).ifPresent(results -> {
                gangs.release(gang);
                graph.complete(run.task, gang.members.get(0).id, returned.elapsedNanos(), results);
            });
        } else if (event instanceof Event.Threw threw) {
            member.held.clear();
            if (threw.lasting() != null && run.threw == null) {
                run.excused = RankBlame.excuse(run.attempts.get(index));
            }
            onThrew(gang, run, new Failure.Threw(member.id, member.node.name, threw.thrown()));
        } else if (event instanceof Event.Present) {
            if (run.rollCall.add(index, true).isPresent()) {
                gangs.disband(gang, () -> judgeThrow(run, run.attempts.get(index)));
            }
        } else if (event instanceof Event.Declined) {
            gangs.disband(gang, () -> placement.requeue(run.task));
        } else if (event instanceof Event.OfIteration news && news.attempt() == run.attempts.get(index).id) {
            resizer.on(gang, run, index, news);
        } else {
            return false;
        }
        return true;
    }

    /** Returns how many tasks run again. */
    int onLost(Rank member, Gang gang, String cause) {
        GangRun run = gang.disbanded ? null : gang.run;
        gangs.disband(gang, () -> judge(requireNonNull(run), gang, member, cause));
        return run == null ? 0 : 1;
    }

    /** A member's death makes the others' MPI calls throw, and that news may come first. So all are asked. */
    private void onThrew(Gang gang, GangRun run, Failure.Threw threw) {
        if (run.threw == null) {
            run.threw = threw;
            gang.members.forEach(member -> effects.accept(new Effect.Tell(member.id, Effect.Cue.ROLL_CALL, 0, 0)));
        }
    }

    private void judgeThrow(GangRun run, Attempt attempt) {
        if (run.excused) {
            verdicts.replayUncharged(attempt, false);
        } else {
            verdicts.retryOrFail(attempt, requireNonNull(run.threw));
        }
    }

    /** A member that had not begun did not die of the task, but a gang that never starts must end too. */
    private void judge(GangRun run, Gang gang, Rank lost, String cause) {
        TaskNode task = run.task;
        Attempt attempt = run.attempts.isEmpty() ? null : run.attempts.get(gang.members.indexOf(lost));
        boolean begun = attempt != null && attempt.taken;
        if (!begun && lost.atFault && ++task.failedStartsSinceSave >= RankPool.MAX_FAILED_STARTS) {
            graph.fail(task, new Failure.EndedRanks(task.failedStartsSinceSave, lost.id, lost.node.name, cause));
        } else if (attempt == null) {
            placement.requeue(task);
        } else {
            verdicts.onAttemptLost(attempt, begun && lost.atFault, false, cause);
        }
    }
}
