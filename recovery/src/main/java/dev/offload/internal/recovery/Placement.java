package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives ready tasks to ranks, and takes queued ones back when another rank has nothing to do. */
final class Placement {
    /** A rank that is this slow to finish anything is worth the cost of a recall. */
    static final long STALL_NANOS = 2_000_000;

    private final Deque<TaskNode> ready = new ArrayDeque<>();
    /** Tasks that came back from a rank. They go first. */
    private final Deque<TaskNode> returned = new ArrayDeque<>();

    private final RankSet idle = new RankSet();
    private final RankSet busyWithRoom = new RankSet();
    private final List<Node> nodes;
    private final RunClock clock;
    private final Consumer<Effect> effects;
    /** Tasks with needs that have come, or come back, since the matchmaker last looked. */
    private final Deque<TaskNode> needy = new ArrayDeque<>();

    private long lastAttemptId;
    private int turn;

    Placement(List<Node> nodes, RunClock clock, Consumer<Effect> effects) {
        this.nodes = nodes;
        this.clock = clock;
        this.effects = effects;
    }

    void enqueue(TaskNode task) {
        (task.needs.isNone() ? ready : needy).add(task);
    }

    void requeue(TaskNode task) {
        task.attempt = null;
        (task.needs.isNone() ? returned : needy).add(task);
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
        RankSet.move(rank, available ? set : null);
    }

    /** A task with needs waits for an idle rank, so later tasks must not keep all ranks busy. */
    void dispatchAll(Matchmaker matchmaker) {
        if (needy.isEmpty() && matchmaker.isEmpty()) {
            dispatchPlain(Long.MAX_VALUE, true);
            return;
        }
        do {
            while (!needy.isEmpty()) {
                matchmaker.add(needy.remove());
            }
            dispatchPlain(matchmaker.oldestId(), true);
            matchmaker.dispatch();
        } while (!needy.isEmpty());
        dispatchPlain(Long.MAX_VALUE, matchmaker.isEmpty());
    }

    boolean hasIdleRank() {
        return !idle.isEmpty();
    }

    List<Rank> idleRanksFor(TaskNode task, int most) {
        return idle.newest(most, rank -> suits(rank, task));
    }

    /** Whether the task could run there, once the rank is idle. */
    boolean suits(Rank rank, TaskNode task) {
        return rank.takesWork()
                && !rank.node.resting
                && !(rank.emptying && !task.needs.uses().isEmpty())
                && rank.node.mayHave(task.needs.devices())
                && rank.node != nodeToAvoid(task);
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
                && last.id > rank.recalledUpTo
                && idle.find(0, nodeToAvoid(last.task)) != null;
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
            effects.accept(new Effect.Recall(rank.id, upTo));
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

    private void dispatchPlain(long belowId, boolean mayQueue) {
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
        Node avoid = nodeToAvoid(task);
        Rank rank = idle.find(0, avoid);
        return rank != null || !mayQueue ? rank : busyWithRoom.find(turn++, avoid);
    }

    private @Nullable Node nodeToAvoid(TaskNode task) {
        Node troubled = task.troubleOn;
        boolean avoidable = troubled != null
                && nodes.stream()
                        .anyMatch(node -> node != troubled
                                && node.isInUse()
                                && !node.resting
                                && node.mayHave(task.needs.devices()));
        return avoidable ? troubled : null;
    }

    void dispatch(TaskNode task, Rank rank, Function<Attempt, @Nullable Grant> grant) {
        Attempt attempt = new Attempt(++lastAttemptId, task, rank);
        task.attempt = attempt;
        if (rank.held.isEmpty()) {
            rank.progressAtNanos = clock.nowNanos();
        }
        rank.held.add(attempt);
        reconsider(rank);
        // A rank that dies of its first task must not be taken for one that cannot start.
        boolean announce = task.suspect || (!rank.exact && !rank.hasTakenWork);
        effects.accept(
                new Effect.Dispatch(task.id, rank.id, attempt.id, task.attempts + 1, announce, grant.apply(attempt)));
    }
}
