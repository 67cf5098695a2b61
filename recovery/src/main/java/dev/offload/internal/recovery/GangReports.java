package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;

/** Turns what the members of a gang say, and their deaths, into one outcome of their task. */
final class GangReports implements MemberReport.Handler<GangReports.Member> {
    /** A member of a gang that is running. */
    record Member(Gang gang, GangRun run, int index) {
        static Member of(Rank rank) {
            Gang gang = requireNonNull(rank.gang);
            return new Member(gang, requireNonNull(gang.run), gang.members.indexOf(rank));
        }

        Attempt attempt() {
            return run.attempts.get(index);
        }
    }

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

    @Override
    public void onAtIteration(Member member, MemberReport.AtIteration report) {
        if (report.attempt() == member.attempt().id) {
            resizer.onAtIteration(member.run, member.index, report.begun());
        }
    }

    @Override
    public void onWantsSize(Member member, MemberReport.WantsSize report) {
        if (report.attempt() == member.attempt().id) {
            resizer.onWantsSize(member.run, report.size());
        }
    }

    @Override
    public void onCheckpointPart(Member member, MemberReport.CheckpointPart report) {
        if (report.attempt() == member.attempt().id) {
            resizer.onCheckpointPart(member.gang, member.run, member.index, report);
        }
    }

    @Override
    public void onPresent(Member member, MemberReport.Present report) {
        if (member.run.rollCall.add(member.index, true).isPresent()) {
            gangs.disband(member.gang, () -> judgeThrow(member.run, member.attempt()));
        }
    }

    void onReturned(Rank rank, RankReport.Returned report) {
        Member member = Member.of(rank);
        TaskNode task = member.run.task;
        rank.held.clear();
        member.run.results.add(member.index, report.result()).ifPresent(results -> {
            gangs.release(member.gang);
            RankId first = member.gang.members.get(0).id;
            graph.complete(
                    task,
                    report.elapsedNanos(),
                    new OutcomeEffect.CompleteGang(task.id, first, report.elapsedNanos(), results));
        });
    }

    void onThrew(Rank rank, RankReport.Threw report) {
        Member member = Member.of(rank);
        rank.held.clear();
        if (report.lasting() != null && member.run.threw == null) {
            member.run.excused = RankBlame.excuse(member.attempt());
        }
        onThrew(member.gang, member.run, new Failure.Threw(rank.id, rank.node.name, report.thrown()));
    }

    void onDeclined(Rank rank) {
        Member member = Member.of(rank);
        gangs.disband(member.gang, () -> placement.requeue(member.run.task));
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
            gang.members.forEach(member ->
                    effects.accept(new AttemptEffect.Tell(member.id, AttemptEffect.Instruction.ROLL_CALL, 0, 0)));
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
