package dev.offload.internal.recovery;

import java.util.function.Consumer;

/** What a ready rank says about its attempts. */
final class Reports {
    private final TaskGraph graph;
    private final RankPool pool;
    private final Placement placement;
    private final Residents residents;
    private final Verdicts verdicts;
    private final RankBlame blame;
    private final UnfitRanks unfit;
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
        this.cancelGraceNanos = cancelGraceNanos;
        this.clock = clock;
        this.effects = effects;
    }

    void on(Rank rank, Event.FromRank event) {
        if (event instanceof Event.OfAttempt news) {
            Attempt attempt = rank.find(news.attempt());
            if (attempt != null) {
                on(attempt, news);
            }
        } else if (event instanceof Event.Recalled recalled) {
            placement
                    .onRecalled(rank, recalled.after(), recalled.upTo())
                    .forEach(attempt -> residents.onAttemptOver(attempt, false));
        } else if (event instanceof Event.Lacks lacks) {
            rank.node.lackedDevices.put(lacks.devices(), lacks.reason());
        } else if (event instanceof Event.Broke) {
            rank.deviceBroke = true;
        } else if (event instanceof Event.Unsendable unsendable) {
            // From an unfit rank it says nothing about the version, which can be rebuilt.
            if (!unfit.fence(rank)) {
                residents.on(new Event.Spoiled(unsendable.version(), unsendable.reason()));
            }
        } else {
            residents.onReport(rank, event);
        }
    }

    private void on(Attempt attempt, Event.OfAttempt news) {
        Rank rank = attempt.rank;
        TaskNode task = attempt.task;
        boolean excused = news instanceof Event.Threw threw && blame.onThrew(attempt, threw.lasting());
        // A follower's outcome is void if its leader's did not count.
        boolean ended = news instanceof Event.Returned || news instanceof Event.Threw;
        if (news instanceof Event.Declined || (ended && task.missingInputs > 0)) {
            if (finish(attempt, false)) {
                attempt.uncount();
                placement.requeue(task);
            }
        } else if (news instanceof Event.Returned returned) {
            rank.adaptDepth(returned.elapsedNanos());
            if (finish(attempt, true)) {
                graph.complete(task, rank.id, returned.elapsedNanos(), returned.result());
                blame.onSucceeded(task, rank);
            }
        } else if (excused) {
            finish(attempt, false);
            verdicts.replayUncharged(attempt, false);
        } else if (news instanceof Event.Threw threw) {
            if (finish(attempt, false)) {
                blame.onCharged(attempt);
                verdicts.retryOrFail(attempt, new Failure.Threw(rank.id, rank.node.name, threw.thrown()));
            }
        } else if (news instanceof Event.Running) {
            attempt.endBy(clock.nowNanos() + task.policy.timeoutNanos());
        } else if (news instanceof Event.Ran) {
            attempt.codeEnded = true;
        } else if (news instanceof Event.Waiting waiting) {
            attempt.waiting = waiting.waiting();
            placement.reconsider(rank);
        } else if (news instanceof Event.Saved saved && !task.settled) {
            task.deathsSinceSave = 0;
            attempt.savedWhenAsked = placement.isHalted();
            effects.accept(new Effect.Save(task.id, rank.id, attempt.id, saved.progress()));
        } else if (news instanceof Event.Asked asked && !task.settled) {
            effects.accept(new Effect.Serve(task.id, rank.id, attempt.id, asked.request()));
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
