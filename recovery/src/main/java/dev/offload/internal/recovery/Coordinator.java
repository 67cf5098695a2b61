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
        graph = new TaskGraph(placement::enqueue, residents, effects);
        matchmaker = new Matchmaker(placement, residents, clock, graph::fail);
        departures = new Departures(placement, residents, clock, effects);
        pool = new RankPool(nodes, placement, departures, clock, effects);
        orders = new Orders(pool, residents, departures, effects);
        verdicts = new Verdicts(graph, placement, effects);
    }

    /** Spawns the first ranks. */
    public void start() {
        pool.start(spec.ranks(), spec.spares());
    }

    public void on(Event event) {
        if (event instanceof Event.FromRank fromRank) {
            Rank rank = pool.find(fromRank.rank());
            if (rank != null) {
                onRankEvent(rank, fromRank);
            }
        } else if (event instanceof Event.Submitted submitted) {
            graph.add(submitted);
        } else if (event instanceof Event.Tick tick) {
            onTick(tick.nowNanos());
        } else if (event instanceof Event.Cancelled cancelled) {
            onCancelled(cancelled);
        } else if (event instanceof Event.OfResidents ofResidents) {
            residents.on(ofResidents);
        } else if (event instanceof Event.Ordered ordered) {
            orders.take(ordered.id(), ordered.order());
        }
        if (!departures.areOver()) {
            departures.dismissThoseDone();
        }
        orders.advance();
        placement.dispatchAll(matchmaker);
    }

    /** How long the owner may sleep if nothing happens. */
    public long nanosBetweenTicks() {
        return matchmaker.isPatient() || pool.snapshot().stream().anyMatch(placement::couldRelieve)
                ? Math.min(Placement.STALL_NANOS, calmTickNanos)
                : calmTickNanos;
    }

    private void onRankEvent(Rank rank, Event.FromRank event) {
        if (event instanceof Event.Ended ended) {
            onEnded(rank, ended.cause());
        } else if (rank.state == Rank.State.STARTING && event instanceof Event.Joined joined) {
            pool.admit(rank, joined.exact());
        } else if (event instanceof Event.Taken taken) {
            onTaken(rank, rank.find(taken.attempt()));
        } else if (rank.state == Rank.State.FENCED && event instanceof Event.Killing) {
            rank.killConfirmed = true;
        } else if (rank.state == Rank.State.READY) {
            rank.heardAtNanos = clock.nowNanos();
            onReport(rank, event);
        }
    }

    private void onReport(Rank rank, Event.FromRank event) {
        if (event instanceof Event.Returned returned) {
            rank.adaptDepth(returned.elapsedNanos());
            Attempt attempt = finish(rank, returned.attempt(), true);
            if (attempt != null) {
                graph.complete(attempt.task, rank.id, returned.elapsedNanos(), returned.result());
                pool.onTaskSucceeded(attempt.task, rank.node);
            }
        } else if (event instanceof Event.Threw threw) {
            Attempt attempt = finish(rank, threw.attempt(), false);
            if (attempt != null) {
                pool.onTaskThrew(rank.node);
                verdicts.retryOrFail(attempt, new Failure.Threw(rank.id, rank.node.name, threw.thrown()));
            }
        } else if (event instanceof Event.Running running) {
            Attempt attempt = rank.find(running.attempt());
            if (attempt != null) {
                attempt.endBy(clock.nowNanos() + attempt.task.policy.timeoutNanos());
            }
        } else if (event instanceof Event.Ran ran) {
            Attempt attempt = rank.find(ran.attempt());
            if (attempt != null) {
                attempt.codeEnded = true;
            }
        } else if (event instanceof Event.Saved saved) {
            Attempt attempt = rank.find(saved.attempt());
            if (attempt != null && !attempt.task.settled) {
                attempt.task.deathsSinceSave = 0;
                effects.accept(new Effect.Save(attempt.task.id, rank.id, attempt.id, saved.progress()));
            }
        } else if (event instanceof Event.Recalled recalled) {
            placement
                    .onRecalled(rank, recalled.after(), recalled.upTo())
                    .forEach(attempt -> residents.onAttemptOver(attempt, false));
        } else if (event instanceof Event.Declined declined) {
            Attempt attempt = finish(rank, declined.attempt(), false);
            if (attempt != null) {
                attempt.uncount();
                placement.requeue(attempt.task);
            }
        } else if (event instanceof Event.Lacks lacks) {
            rank.node.lackedDevices.put(lacks.devices(), lacks.reason());
        } else if (event instanceof Event.Broke) {
            rank.deviceBroke = true;
        } else {
            residents.onReport(rank, event);
        }
    }

    private void onTaken(Rank rank, @Nullable Attempt attempt) {
        if (attempt != null) {
            rank.hasTakenWork = true;
            attempt.taken = true;
            attempt.count();
            startGraceIfDue(attempt);
        }
    }

    /** Takes an attempt off its rank, and returns it unless its task no longer cares. */
    private @Nullable Attempt finish(Rank rank, long attemptId, boolean returned) {
        Attempt attempt = rank.find(attemptId);
        if (attempt == null) {
            return null;
        }
        attempt.count();
        rank.held.remove(attempt);
        rank.progressAtNanos = clock.nowNanos();
        placement.reconsider(rank);
        if (!attempt.task.needs.isNone()) {
            residents.onAttemptOver(attempt, returned && !attempt.task.settled);
        }
        if (rank.deviceBroke) {
            pool.fence(rank, "a task left its device unusable", false);
        }
        return attempt.task.settled ? null : attempt;
    }

    private void onCancelled(Event.Cancelled cancelled) {
        TaskNode task = graph.find(cancelled.task());
        if (task == null) {
            return;
        }
        Attempt attempt = task.attempt;
        if (attempt != null && attempt.rank.state == Rank.State.READY) {
            if (!attempt.taken) {
                placement.recall(attempt.rank);
            }
            effects.accept(new Effect.Stop(attempt.rank.id, attempt.id, cancelled.interrupt()));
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
        if (rank.dismissed) {
            pool.remove(rank);
            effects.accept(new Effect.Retire(rank.id, rank.node.name));
            return;
        }
        boolean joined = rank.state != Rank.State.STARTING;
        boolean failedToStart = !joined || (!rank.hasTakenWork && !rank.held.isEmpty() && rank.atFault);
        String cause = rank.fenceCause != null ? rank.fenceCause : observedCause;
        pool.remove(rank);
        checkpointInterval.onLoss();
        residents.onRankGone(rank);
        rank.held.forEach(attempt -> residents.onAttemptOver(attempt, false));
        int replayed = verdicts.onRankLost(rank, cause);
        effects.accept(new Effect.Release(rank.id, rank.node.name, cause, joined, replayed));
        // Replays go out first, because a spawn holds up the transfers between nodes.
        placement.dispatchAll(matchmaker);
        pool.replace(rank, failedToStart, cause);
    }

    private void onTick(long readingNanos) {
        // What the ranks said since the last tick is still unread, so only deadlines up to that tick can be judged.
        long heardUpToNanos = clock.nowNanos();
        clock.advanceTo(readingNanos);
        if (clock.nowNanos() - sweptAtNanos >= Math.min(Placement.STALL_NANOS, calmTickNanos)) {
            sweptAtNanos = clock.nowNanos();
            pool.endRests();
            residents.sweep();
            if (!matchmaker.isEmpty()) {
                matchmaker.failHopeless(pool::lackOf);
            }
            pool.snapshot().forEach(rank -> checkDeadlines(rank, heardUpToNanos));
        }
    }

    private void checkDeadlines(Rank rank, long heardUpToNanos) {
        if (rank.state == Rank.State.FENCED
                && heardUpToNanos - rank.fencedAtNanos >= (rank.killConfirmed ? DYING_NANOS : FENCE_NANOS)) {
            pool.setAside(rank.node, "it does not answer");
            onEnded(rank, "no answer");
        }
        if (rank.state == Rank.State.DISMISSED && heardUpToNanos - rank.fencedAtNanos >= spec.rankTimeoutNanos()) {
            pool.fence(rank, "it did not quit", false);
        }
        if (rank.state != Rank.State.READY) {
            return;
        }
        Attempt oldest = rank.held.peekFirst();
        if (heardUpToNanos - rank.heardAtNanos >= spec.rankTimeoutNanos() + pingIntervalNanos) {
            pool.fence(rank, "silent for longer than rank-timeout", true);
        } else if (oldest != null && !oldest.codeEnded && heardUpToNanos >= oldest.deadlineNanos) {
            oldest.timedOut = true;
            pool.fence(rank, oldest.task.settled ? "a cancelled task did not stop" : "its task timed out", false);
        } else {
            placement.relieveIfStalled(rank);
            if (clock.nowNanos() - rank.pingedAtNanos >= pingIntervalNanos) {
                rank.pingedAtNanos = clock.nowNanos();
                effects.accept(new Effect.Ping(rank.id));
            }
        }
    }
}
