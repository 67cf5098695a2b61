package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives ready tasks to ranks, and takes queued ones back when another rank has nothing to do. */
final class Placement {
    /** A rank that is this slow to finish anything is worth the cost of a recall. */
    static final long STALL_NANOS = 2_000_000;

    /** How many attempts may pile up on a rank, before it takes only deeper ones. */
    private static final int MOST_WAITING = 8;

    private final Deque<TaskNode> ready = new ArrayDeque<>();
    /** Tasks that came back from a rank. They go first. */
    private final Deque<TaskNode> returned = new ArrayDeque<>();

    private final RankSet waiting = new RankSet();
    private final RankSet idle = new RankSet();
    private final RankSet busyWithRoom = new RankSet();
    private final Avoidance avoidance;
    private final RunClock clock;
    private final Consumer<Effect> effects;
    /** Tasks with needs that have come, or come back, since the matchmaker last looked. */
    private final Deque<TaskNode> needy = new ArrayDeque<>();

    /** Tasks that wait for a writer which may be running. See {@link Followers}. */
    private final Deque<TaskNode> mayFollow = new ArrayDeque<>();

    private long lastAttemptId;
    private int turn;
    private boolean halted;

    Placement(List<Node> nodes, RunClock clock, Consumer<Effect> effects) {
        avoidance = new Avoidance(nodes, clock);
        this.clock = clock;
        this.effects = effects;
    }

    /** A follower is on its rank already, and may now lead. */
    void enqueue(TaskNode task) {
        if (task.attempt == null) {
            (task.needs.isNone() ? ready : needy).add(task);
        } else {
            task.dependants.forEach(this::noteAsFollower);
        }
    }

    void noteAsFollower(TaskNode task) {
        if (task.usesResidents()) {
            mayFollow.add(task);
        }
    }

    @Nullable
    TaskNode takePossibleFollower() {
        return mayFollow.poll();
    }

    /** The leader's code may finish although it is cancelled, and then its rank would go on with the follower. */
    void stopFollowerOf(Attempt leader, boolean interrupt) {
        for (Attempt queued : leader.rank.held) {
            if (queued.task.missingInputs > 0 && queued.id > leader.id) {
                recall(leader.rank);
                effects.accept(new AttemptEffect.Stop(leader.rank.id, queued.id, interrupt));
            }
        }
    }

    void requeue(TaskNode task) {
        if (mayStartAgain(task)) {
            (task.needs.isNone() ? returned : needy).addLast(task);
        }
    }

    /** The rank that went idle last gets it, unless it has needs that say otherwise. */
    void requeueFirst(TaskNode task) {
        if (mayStartAgain(task)) {
            (task.needs.isNone() ? returned : needy).addFirst(task);
        }
    }

    /** A parent that ran on top of its own child would wait for ever, so it starts again only when they are done. */
    private static boolean mayStartAgain(TaskNode task) {
        task.attempt = null;
        task.awaitsChildren = task.unfinishedChildren > 0 && !task.awaitsNewRank;
        return !task.awaitsNewRank && !task.awaitsChildren && task.missingInputs == 0;
    }

    void halt() {
        halted = true;
    }

    boolean isHalted() {
        return halted;
    }

    boolean hasReadyTask() {
        return !ready.isEmpty() || !returned.isEmpty();
    }

    boolean hasNeedyTask() {
        return !needy.isEmpty();
    }

    TaskNode takeNeedyTask() {
        return needy.remove();
    }

    void setSeated(Rank rank, boolean seated) {
        rank.seated = seated;
        reconsider(rank);
    }

    /** Keeps a rank idle until the task is unparked. */
    void reserve(Rank rank, TaskNode task) {
        task.reserved = rank;
        task.hasFetched = true;
        rank.reserved = true;
        reconsider(rank);
    }

    void unpark(TaskNode task) {
        Rank reserved = task.reserved;
        if (reserved != null) {
            task.reserved = null;
            reserved.reserved = false;
            reconsider(reserved);
        }
        needy.add(task);
    }

    /** Call after anything that changes whether a rank can take work. */
    void reconsider(Rank rank) {
        boolean available = rank.takesWork() && !rank.reserved && !rank.node.resting && rank.hasRoom();
        RankSet set = rank.held.isEmpty() ? idle : busyWithRoom;
        if (!available) {
            // Even a rank that is leaving runs what its parents wait for: there may be no other.
            boolean lent = rank.isWaiting() && !rank.held.getLast().isSuspectThatGoesOn();
            set = rank.state == Rank.State.READY && rank.unfitBecause == null && lent ? waiting : null;
        }
        RankSet.move(rank, rank.seated ? null : set);
    }

    /** One that is idle, or whose attempts all wait. */
    boolean hasFreeRank() {
        return !idle.isEmpty() || !waiting.isEmpty();
    }

    List<Rank> freeRanksFor(TaskNode task, int most) {
        List<Rank> found = idle.newest(most, rank -> suits(rank, task));
        return found.isEmpty() ? waiting.newest(1, rank -> fitsOnTop(rank, task)) : found;
    }

    List<Rank> seatsFor(TaskNode gang) {
        Predicate<Rank> fits = rank -> rank.canSeat(gang);
        List<Rank> seats = idle.newest(Integer.MAX_VALUE, fits);
        seats.addAll(waiting.newest(Integer.MAX_VALUE, fits));
        return seats;
    }

    /** Whether the task could run there, once the rank is idle. */
    boolean suits(Rank rank, TaskNode task) {
        return rank.takesWork()
                && !rank.node.resting
                && !(rank.emptying && task.usesResidents())
                && rank.node.mayHave(task.needs.devices())
                && avoidance.ranksFor(task).test(rank);
    }

    @Nullable
    Rank lightestIdleRank() {
        return idle.newest(Integer.MAX_VALUE, rank -> !rank.emptying).stream()
                .min(Comparator.comparingLong(rank -> rank.holdings.bytes() + rank.holdings.arriving.size()))
                .orElse(null);
    }

    /** Whether an idle rank could take over work that is queued on this one. */
    boolean couldRelieve(Rank rank) {
        Attempt last = rank.held.peekLast();
        return last != null
                && rank.held.size() > 1
                && !last.taken
                && !last.task.usesResidents()
                && last.id > rank.recalledUpTo
                && idle.find(0, avoidance.ranksFor(last.task)) != null;
    }

    void relieveIfStalled(Rank rank) {
        if (clock.nowNanos() - rank.progressAtNanos >= STALL_NANOS && couldRelieve(rank)) {
            recall(rank);
        }
    }

    void recall(Rank rank) {
        long upTo = rank.held.getLast().id;
        if (upTo > rank.recalledUpTo) {
            rank.recalledUpTo = upTo;
            effects.accept(new AttemptEffect.Recall(rank.id, upTo));
        }
    }

    /** Returns the attempts that came back. */
    List<Attempt> onRecalled(Rank rank, long after, long upTo) {
        List<Attempt> recalled = new ArrayList<>();
        for (Iterator<Attempt> held = rank.held.iterator(); held.hasNext(); ) {
            Attempt attempt = held.next();
            if (attempt.id > after && attempt.id <= upTo) {
                held.remove();
                recalled.add(attempt);
                requeue(attempt.task);
            }
        }
        rank.progressAtNanos = clock.nowNanos();
        reconsider(rank);
        return recalled;
    }

    void dispatchPlain(long belowId, boolean mayQueue) {
        dispatchFrom(returned, belowId, mayQueue);
        dispatchFrom(ready, belowId, mayQueue);
    }

    private void dispatchFrom(Deque<TaskNode> queue, long belowId, boolean mayQueue) {
        for (TaskNode task = queue.peek(); task != null; task = queue.peek()) {
            if (!task.settled) {
                Rank rank = task.id < belowId ? rankFor(task, mayQueue) : null;
                if (rank == null) {
                    return;
                }
                dispatch(task, rank, attempt -> null);
            }
            queue.remove();
        }
    }

    /** The rank that went idle last comes first: it is probably still awake. */
    private @Nullable Rank rankFor(TaskNode task, boolean mayQueue) {
        Predicate<Rank> allowed = avoidance.ranksFor(task);
        Rank rank = idle.find(0, allowed);
        if (rank == null && !waiting.isEmpty()) {
            rank = waiting.newest(1, free -> fitsOnTop(free, task)).stream()
                    .findFirst()
                    .orElse(null);
        }
        return rank != null || !mayQueue ? rank : busyWithRoom.find(turn++, allowed);
    }

    /** Depth is bounded, so the pile is too. */
    private boolean fitsOnTop(Rank rank, TaskNode task) {
        return !task.usesResidents()
                && avoidance.otherRanksFor(task).test(rank)
                && rank.node.mayHave(task.needs.devices())
                && (task.depth > rank.held.getLast().task.depth
                        || (rank.takesWork() && rank.held.size() < MOST_WAITING));
    }

    Attempt dispatch(TaskNode task, Rank rank, Function<Attempt, @Nullable Grant> grant) {
        boolean besideWaiting = rank.isWaiting();
        Attempt attempt = new Attempt(++lastAttemptId, task, rank);
        task.attempt = attempt;
        if (rank.held.isEmpty()) {
            rank.progressAtNanos = clock.nowNanos();
        }
        rank.held.add(attempt);
        reconsider(rank);
        // A rank that dies of its first task, or a member of any, must not be taken for one that cannot start.
        boolean announce = task.suspect || rank.gang != null || (!rank.exact && rank.attemptsTaken == 0);
        effects.accept(new AttemptEffect.Dispatch(
                task.id, rank.id, attempt.id, task.attempts + 1, announce, besideWaiting, grant.apply(attempt)));
        if (task.usesResidents()) {
            task.dependants.forEach(this::noteAsFollower);
        }
        return attempt;
    }
}
