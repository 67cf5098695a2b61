package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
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
    private long lastAttemptId;
    private int turn;

    Placement(List<Node> nodes, RunClock clock, Consumer<Effect> effects) {
        this.nodes = nodes;
        this.clock = clock;
        this.effects = effects;
    }

    void enqueue(TaskNode task) {
        ready.add(task);
    }

    void requeue(TaskNode task) {
        task.attempt = null;
        returned.add(task);
    }

    /** Call after anything that changes whether a rank can take work. */
    void reconsider(Rank rank) {
        boolean available = rank.state == Rank.State.READY && !rank.node.resting && rank.hasRoom();
        RankSet set = rank.held.isEmpty() ? idle : busyWithRoom;
        RankSet.move(rank, available ? set : null);
    }

    void dispatchAll() {
        dispatchFrom(returned);
        dispatchFrom(ready);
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

    void onRecalled(Rank rank, long after, long upTo) {
        for (Iterator<Attempt> held = rank.held.iterator(); held.hasNext(); ) {
            Attempt attempt = held.next();
            if (attempt.id > after && attempt.id <= upTo) {
                held.remove();
                requeue(attempt.task);
            }
        }
        rank.progressAtNanos = clock.nowNanos();
        reconsider(rank);
    }

    private void dispatchFrom(Deque<TaskNode> queue) {
        for (TaskNode task = queue.peek(); task != null; task = queue.peek()) {
            if (!task.settled) {
                Rank rank = rankFor(task);
                if (rank == null) {
                    return;
                }
                dispatch(task, rank);
            }
            queue.remove();
        }
    }

    /** The rank that went idle last comes first: it is probably still awake. */
    private @Nullable Rank rankFor(TaskNode task) {
        Node avoid = nodeToAvoid(task);
        Rank rank = idle.find(0, avoid);
        return rank != null ? rank : busyWithRoom.find(turn++, avoid);
    }

    private @Nullable Node nodeToAvoid(TaskNode task) {
        Node troubled = task.troubleOn;
        boolean avoidable = troubled != null
                && nodes.stream().anyMatch(node -> node != troubled && node.isInUse() && !node.resting);
        return avoidable ? troubled : null;
    }

    private void dispatch(TaskNode task, Rank rank) {
        Attempt attempt = new Attempt(++lastAttemptId, task, rank);
        task.attempt = attempt;
        if (rank.held.isEmpty()) {
            rank.progressAtNanos = clock.nowNanos();
        }
        rank.held.add(attempt);
        reconsider(rank);
        // A rank that dies of its first task must not be taken for one that cannot start.
        boolean announce = task.suspect || (!rank.exact && !rank.hasTakenWork);
        effects.accept(new Effect.Dispatch(task.id, rank.id, attempt.id, task.attempts + 1, announce));
    }
}
