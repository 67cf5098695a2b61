package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a run does: events go in, effects come out. It has no I/O, thread or clock, so the same events always
 * give the same effects. One thread owns it, and that thread must not hand it an event from within an effect.
 */
public final class Coordinator {
    /** How long a fenced rank's node has to confirm the kill, before the node is taken to be cut off. */
    static final long FENCE_NANOS = 2_000_000_000;

    /** How long the rank may then take to die: a large process, or one that waits for a disk, can be slow. */
    static final long DYING_NANOS = 60_000_000_000L;

    private static final long LONGEST_PING_INTERVAL_NANOS = 1_000_000_000;
    private static final long LONGEST_TICK_NANOS = 100_000_000;

    private final PoolSpec spec;
    private final Consumer<Effect> effects;
    private boolean midStep;
    private final long pingIntervalNanos;
    private final long calmTickNanos;
    private final RunClock clock;
    private final Placement placement;
    private final TaskGraph graph;
    private final RankPool pool;
    private final Verdicts verdicts;
    private final CheckpointInterval checkpointInterval;
    private final Residents residents;
    private final Matchmaker matchmaker;
    private final Departures departures;
    private final Orders orders;
    private final UnfitRanks unfit;
    private final RankBlame blame;
    private final Reports reports;
    private final Gangs gangs;
    private final GangQueue gangQueue;
    private final GangResizer gangResizer;
    private final GangReports gangReports;
    private final Turns turns;
    private final Event.Handler router = new Router();
    private long sweptAtNanos;

    public Coordinator(PoolSpec spec, Consumer<Effect> effects) {
        this.spec = spec;
        this.effects = effects;
        pingIntervalNanos = Math.min(LONGEST_PING_INTERVAL_NANOS, spec.rankTimeoutNanos() / 8);
        calmTickNanos = Math.min(LONGEST_TICK_NANOS, pingIntervalNanos);
        clock = new RunClock(2 * calmTickNanos);
        List<Node> nodes = new ArrayList<>();
        spec.slotsByNode().forEach((name, slots) -> nodes.add(new Node(name, slots)));
        placement = new Placement(nodes, clock, effects);
        checkpointInterval = new CheckpointInterval(spec.checkpointIntervalNanos(), clock);
        residents = new Residents(placement, checkpointInterval, clock, effects);
        graph = new TaskGraph(placement, residents, effects);
        matchmaker = new Matchmaker(placement, residents, clock, graph::fail);
        departures = new Departures(placement, residents, clock, effects);
        pool = new RankPool(nodes, placement, departures, clock, effects);
        orders = new Orders(pool, placement, residents, departures, effects);
        verdicts = new Verdicts(graph, placement, effects);
        unfit = new UnfitRanks(pool, placement, residents, spec.rankTimeoutNanos(), clock);
        blame = new RankBlame(unfit, pool.nodes, clock, effects);
        gangs = new Gangs(pool, placement, clock, effects);
        gangQueue = new GangQueue(placement, pool, gangs, clock);
        gangResizer = new GangResizer(gangs, pool, placement, checkpointInterval, clock, effects);
        gangReports = new GangReports(gangs, gangResizer, graph, placement, verdicts, effects);
        reports = new Reports(
                graph,
                pool,
                placement,
                residents,
                verdicts,
                blame,
                unfit,
                gangReports,
                spec.cancelGraceNanos(),
                clock,
                effects);
        turns = new Turns(placement, matchmaker, gangQueue, new Followers(graph, placement, residents));
    }

    /** Spawns the first ranks. */
    public void start() {
        pool.start(spec.ranks(), spec.spares());
    }

    public void on(Event event) {
        event.accept(router);
        unfit.fenceThoseDone();
        if (!departures.areOver()) {
            departures.dismissThoseDone();
        }
        orders.advance();
        if (!midStep) {
            turns.dispatchAll();
        }
    }

    /** Dispatches nothing until all the events that {@code events} gives are in. */
    public void inOneStep(Runnable events) {
        midStep = true;
        events.run();
        midStep = false;
        turns.dispatchAll();
    }

    /** How long the owner may sleep if nothing happens. */
    public long nanosBetweenTicks() {
        return matchmaker.isPatient() || pool.snapshot().stream().anyMatch(placement::couldRelieve)
                ? Math.min(Placement.STALL_NANOS, calmTickNanos)
                : calmTickNanos;
    }

    private void onTaken(Rank rank, @Nullable Attempt attempt) {
        if (attempt != null) {
            rank.attemptsTaken += attempt.taken ? 0 : 1;
            attempt.taken = true;
            attempt.count();
            startGraceIfDue(attempt);
        }
    }

    private void onCancelled(Event.Cancelled cancelled) {
        TaskNode task = graph.find(cancelled.task());
        if (task == null) {
            return;
        }
        if (task.gang != null) {
            gangs.disband(task.gang, () -> {});
            task.attempt = null;
        }
        Attempt attempt = task.attempt;
        if (attempt != null && attempt.rank.state == Rank.State.READY) {
            if (!attempt.taken) {
                placement.recall(attempt.rank);
            }
            effects.accept(new AttemptEffect.Stop(attempt.rank.id, attempt.id, cancelled.interrupt()));
            placement.stopFollowerOf(attempt, cancelled.interrupt());
        }
        // Only now, so that the rank is told before the program is.
        graph.fail(task, new Failure.Cancelled());
        if (attempt != null) {
            startGraceIfDue(attempt);
        }
    }

    private void startGraceIfDue(Attempt attempt) {
        if (attempt.taken && attempt.task.settled) {
            attempt.endBy(clock.nowNanos() + spec.cancelGraceNanos());
        }
    }

    private void onEnded(Rank rank, String observedCause) {
        boolean joined = rank.state != Rank.State.STARTING;
        boolean failedToStart = !joined || (rank.attemptsTaken == 0 && !rank.held.isEmpty() && rank.atFault);
        String cause = rank.fenceCause != null ? rank.fenceCause : observedCause;
        pool.remove(rank);
        int replayedWithGang = rank.gang == null ? 0 : gangReports.onLost(rank, rank.gang, cause);
        // Even a rank that quits may leave a fetch unanswered.
        residents.onRankGone(rank);
        if (rank.dismissed) {
            gangs.onSeatLost(rank, null);
            unfit.passOnHeldTask(rank, null);
            effects.accept(new PoolEffect.RemoveDismissed(rank.id, rank.node.name));
            return;
        }
        checkpointInterval.onLoss();
        if (rank.gang != null) {
            effects.accept(new PoolEffect.RemoveLost(rank.id, rank.node.name, cause, joined, replayedWithGang));
            return;
        }
        rank.held.forEach(attempt -> residents.onAttemptOver(attempt, false));
        int replayed = verdicts.onRankLost(rank, cause);
        effects.accept(new PoolEffect.RemoveLost(rank.id, rank.node.name, cause, joined, replayed));
        // Replays go out first, because a spawn holds up the transfers between nodes.
        turns.dispatchAll();
        Rank replacement = pool.replace(rank, failedToStart, cause);
        gangs.onSeatLost(rank, replacement);
        unfit.passOnHeldTask(rank, replacement);
    }

    private void onTick(long readingNanos) {
        // What the ranks said since the last tick is still unread, so only deadlines up to that tick can be judged.
        long heardUpToNanos = clock.nowNanos();
        clock.advanceTo(readingNanos);
        if (clock.nowNanos() - sweptAtNanos >= Math.min(Placement.STALL_NANOS, calmTickNanos)) {
            sweptAtNanos = clock.nowNanos();
            pool.nodes.endRests();
            residents.sweep();
            if (!matchmaker.isEmpty()) {
                matchmaker.failHopeless(pool.nodes::lackOf);
            }
            gangQueue.failHopeless(graph);
            gangResizer.sweep(turns.workWaits());
            pool.snapshot().forEach(rank -> checkDeadlines(rank, heardUpToNanos));
        }
    }

    private void checkDeadlines(Rank rank, long heardUpToNanos) {
        if (rank.state == Rank.State.FENCED
                && heardUpToNanos - rank.fencedAtNanos >= (rank.killConfirmed ? DYING_NANOS : FENCE_NANOS)) {
            pool.nodes.setAside(rank.node, "it does not answer");
            onEnded(rank, "no answer");
        }
        if (rank.state == Rank.State.DISMISSED && heardUpToNanos - rank.fencedAtNanos >= spec.rankTimeoutNanos()) {
            pool.fence(rank, "it did not quit", false);
        }
        if (rank.state != Rank.State.READY) {
            return;
        }
        Attempt top = rank.top();
        if (heardUpToNanos - rank.heardAtNanos >= spec.rankTimeoutNanos() + pingIntervalNanos) {
            pool.fence(rank, "silent for longer than rank-timeout", true);
        } else if (top != null && !top.codeEnded && heardUpToNanos >= top.deadlineNanos) {
            top.timedOut = true;
            pool.fence(rank, top.task.settled ? "a cancelled task did not stop" : "its task timed out", false);
        } else {
            placement.relieveIfStalled(rank);
            if (clock.nowNanos() - rank.pingedAtNanos >= pingIntervalNanos) {
                rank.pingedAtNanos = clock.nowNanos();
                effects.accept(new PoolEffect.Ping(rank.id));
            }
        }
    }

    private final class Router implements Event.Handler {
        @Override
        public void onTick(Event.Tick event) {
            Coordinator.this.onTick(event.nowNanos());
        }

        @Override
        public void onSubmitted(Event.Submitted event) {
            graph.add(event);
        }

        @Override
        public void onCancelled(Event.Cancelled event) {
            Coordinator.this.onCancelled(event);
        }

        @Override
        public void onOrdered(Event.Ordered event) {
            orders.take(event.id(), event.order());
        }

        @Override
        public void onJoined(Event.Joined event) {
            Rank rank = pool.find(event.rank());
            if (rank != null && rank.state == Rank.State.STARTING) {
                pool.admit(rank, event.exact());
                unfit.passOnHeldTask(rank, null);
                if (rank.gang != null) {
                    gangs.onJoined(rank, rank.gang);
                }
            }
        }

        @Override
        public void onTaken(Event.Taken event) {
            Rank rank = pool.find(event.rank());
            if (rank != null) {
                Coordinator.this.onTaken(rank, rank.find(event.attempt()));
            }
        }

        @Override
        public void onKilling(Event.Killing event) {
            Rank rank = pool.find(event.rank());
            if (rank != null && rank.state == Rank.State.FENCED) {
                rank.killConfirmed = true;
            }
        }

        @Override
        public void onEnded(Event.Ended event) {
            Rank rank = pool.find(event.rank());
            if (rank != null) {
                if (event.outOfMemory()) {
                    blame.onDiedOfMemory(rank);
                }
                Coordinator.this.onEnded(rank, event.cause());
            }
        }

        @Override
        public void onRankReport(RankReport report) {
            Rank rank = heardFrom(report.rank());
            if (rank != null && (rank.gang == null || rank.gang.isRunning())) {
                report.accept(reports, rank);
            }
        }

        @Override
        public void onMemberReport(MemberReport report) {
            Rank rank = heardFrom(report.rank());
            if (rank != null && rank.gang != null && rank.gang.isRunning()) {
                report.accept(gangReports, GangReports.Member.of(rank));
            }
        }

        @Override
        public void onDataEvent(DataEvent event) {
            event.accept(residents);
        }

        private @Nullable Rank heardFrom(RankId id) {
            Rank rank = pool.find(id);
            if (rank == null || rank.state != Rank.State.READY) {
                return null;
            }
            rank.heardAtNanos = clock.nowNanos();
            return rank;
        }
    }
}
