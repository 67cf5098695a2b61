package dev.offload.internal.recovery;

import java.util.function.Consumer;

/** What a ready rank says about its attempts. */
final class Reports implements RankReport.Handler<Rank> {
    private final TaskGraph graph;
    private final RankPool pool;
    private final Placement placement;
    private final Residents residents;
    private final Verdicts verdicts;
    private final RankBlame blame;
    private final UnfitRanks unfit;
    private final GangReports gangs;
    private final long cancelGraceNanos;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    Reports(
            TaskGraph graph,
            RankPool pool,
            Placement placement,
            Residents residents,
            Verdicts verdicts,
            RankBlame blame,
            UnfitRanks unfit,
            GangReports gangs,
            long cancelGraceNanos,
            RunClock clock,
            Consumer<Effect> effects) {
        this.graph = graph;
        this.pool = pool;
        this.placement = placement;
        this.residents = residents;
        this.verdicts = verdicts;
        this.blame = blame;
        this.unfit = unfit;
        this.gangs = gangs;
        this.cancelGraceNanos = cancelGraceNanos;
        this.clock = clock;
        this.effects = effects;
    }

    @Override
    public void onHeard(Rank rank, RankReport.Heard report) {
        // Any report counts as a sign of life, and this one says no more.
    }

    @Override
    public void onRunning(Rank rank, RankReport.Running report) {
        Attempt attempt = rank.find(report.attempt());
        if (attempt != null) {
            attempt.endBy(clock.nowNanos() + attempt.task.policy.timeoutNanos());
        }
    }

    @Override
    public void onRan(Rank rank, RankReport.Ran report) {
        Attempt attempt = rank.find(report.attempt());
        if (attempt != null) {
            attempt.codeEnded = true;
        }
    }

    @Override
    public void onWaiting(Rank rank, RankReport.Waiting report) {
        Attempt attempt = rank.find(report.attempt());
        if (attempt != null) {
            attempt.waiting = report.waiting();
            placement.reconsider(rank);
        }
    }

    @Override
    public void onAsked(Rank rank, RankReport.Asked report) {
        Attempt attempt = rank.find(report.attempt());
        if (attempt != null && !attempt.task.settled) {
            effects.accept(new AttemptEffect.Serve(attempt.task.id, rank.id, attempt.id, report.request()));
        }
    }

    @Override
    public void onSaved(Rank rank, RankReport.Saved report) {
        Attempt attempt = rank.find(report.attempt());
        if (attempt != null && !attempt.task.settled) {
            attempt.task.deathsSinceSave = 0;
            attempt.savedWhenAsked = placement.isHalted();
            effects.accept(new OutcomeEffect.Save(attempt.task.id, rank.id, attempt.id, report.progress()));
        }
    }

    @Override
    public void onReturned(Rank rank, RankReport.Returned report) {
        Attempt attempt = rank.find(report.attempt());
        if (rank.gang != null) {
            gangs.onReturned(rank, report);
        } else if (attempt != null && isVoid(attempt)) {
            takeBack(attempt);
        } else if (attempt != null) {
            onReturned(attempt, report.elapsedNanos(), report.result());
        }
    }

    @Override
    public void onThrew(Rank rank, RankReport.Threw report) {
        Attempt attempt = rank.find(report.attempt());
        if (rank.gang != null) {
            gangs.onThrew(rank, report);
        } else if (attempt != null) {
            onThrew(attempt, report);
        }
    }

    @Override
    public void onDeclined(Rank rank, RankReport.Declined report) {
        Attempt attempt = rank.find(report.attempt());
        if (rank.gang != null) {
            gangs.onDeclined(rank);
        } else if (attempt != null) {
            takeBack(attempt);
        }
    }

    @Override
    public void onRecalled(Rank rank, RankReport.Recalled report) {
        placement
                .onRecalled(rank, report.after(), report.upTo())
                .forEach(attempt -> residents.onAttemptOver(attempt, false));
    }

    @Override
    public void onLacksDevice(Rank rank, RankReport.LacksDevice report) {
        rank.node.lackedDevices.put(report.devices(), report.reason());
    }

    @Override
    public void onDeviceBroke(Rank rank, RankReport.DeviceBroke report) {
        rank.deviceBroke = true;
    }

    @Override
    public void onGained(Rank rank, RankReport.Gained report) {
        residents.onGained(rank, report.version(), report.bytes());
    }

    @Override
    public void onHandedOver(Rank rank, RankReport.HandedOver report) {
        residents.onHandedOver(rank, report);
    }

    @Override
    public void onUnsendable(Rank rank, RankReport.Unsendable report) {
        // From an unfit rank it says nothing about the version, which can be rebuilt.
        if (!unfit.fence(rank)) {
            residents.giveUp(report.version(), report.thrown());
        }
    }

    private void onReturned(Attempt attempt, long elapsedNanos, Result result) {
        TaskNode task = attempt.task;
        attempt.rank.adaptDepth(elapsedNanos);
        if (finish(attempt, true)) {
            graph.complete(
                    task, elapsedNanos, new OutcomeEffect.Complete(task.id, attempt.rank.id, elapsedNanos, result));
            blame.onSucceeded(task, attempt.rank);
        }
    }

    private void onThrew(Attempt attempt, RankReport.Threw report) {
        Rank rank = attempt.rank;
        boolean excused = blame.onThrew(attempt, report.lasting());
        if (isVoid(attempt)) {
            takeBack(attempt);
        } else if (excused) {
            finish(attempt, false);
            verdicts.replayUncharged(attempt, false);
        } else if (finish(attempt, false)) {
            blame.onCharged(attempt);
            verdicts.retryOrFail(attempt, new Failure.Threw(rank.id, rank.node.name, report.thrown()));
        }
    }

    /** A pipelined writer's outcome is void if that of the writer before it did not count. */
    private static boolean isVoid(Attempt attempt) {
        return attempt.task.missingInputs > 0;
    }

    /** The task goes back to its queue, as if the attempt had never been. */
    private void takeBack(Attempt attempt) {
        if (finish(attempt, false)) {
            attempt.uncount();
            placement.requeue(attempt.task);
        }
    }

    /** Takes an attempt off its rank, and returns whether its task still cares. */
    private boolean finish(Attempt attempt, boolean returned) {
        Rank rank = attempt.rank;
        attempt.count();
        rank.held.remove(attempt);
        Attempt below = rank.top();
        if (attempt.taken && below != null && below.waiting && below.task.settled) {
            // It could not stop while another had its thread.
            below.deadlineNanos = clock.nowNanos() + cancelGraceNanos;
        }
        rank.progressAtNanos = clock.nowNanos();
        placement.reconsider(rank);
        if (attempt.task.usesResidents()) {
            residents.onAttemptOver(attempt, returned && !attempt.task.settled);
        }
        if (rank.deviceBroke) {
            pool.fence(rank, "a task left its device unusable", false);
        }
        return !attempt.task.settled;
    }
}
