package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** One incarnation of a rank, and the attempts that it holds, oldest first. */
final class Rank {
    enum State {
        STARTING,
        READY,
        /** Told to die. Nothing that it still says counts. */
        FENCED,
        /** Told to quit, when it had nothing left. */
        DISMISSED,
        ENDED
    }

    private static final int MIN_DEPTH = 2;
    private static final int MAX_DEPTH = 512;
    /** How much work a rank should have in hand, so that it does not wait for the host. */
    private static final long WORK_AHEAD_NANOS = 2_000_000;

    final RankId id;
    final Node node;
    final Deque<Attempt> held = new ArrayDeque<>();
    /** How many of its predecessors in a row never got to work. */
    final int failedStarts;

    /** Its place among the ranks of its node. */
    final int slot;

    final Holdings holdings = new Holdings(this);
    final RankRecord record = new RankRecord();

    State state = State.STARTING;
    /** It stands by, and gets no work. */
    boolean spare;
    /** It gets no more work, and is not replaced. */
    boolean leaving;
    /** Its residents are being moved: to its heir, if it has one. */
    boolean emptying;

    @Nullable
    Rank heir;
    /** The rank that leaves once this one is ready. */
    @Nullable
    Rank predecessor;

    boolean hasSuccessor;
    /** It is kept idle for a task. */
    boolean reserved;

    /** It is kept idle for a gang. */
    boolean seated;
    /** Set if it is no rank of the pool, but a member. */
    @Nullable
    Gang gang;

    /** Set if it gets no more work, and is to be replaced. See {@link UnfitRanks}. */
    @Nullable
    String unfitBecause;
    /** It is unfit, and runs nothing since its last error. */
    boolean stopped;
    /** It is unfit for the tasks that it failed. */
    boolean keptFailing;
    /** The task that waits for it to join, or for its replacement. */
    @Nullable
    TaskNode heldTask;

    boolean replacement;
    boolean deviceBroke;
    boolean dismissed;
    boolean exact;
    boolean killConfirmed;
    long attemptsTaken;
    long heardAtNanos;
    long pingedAtNanos;
    long progressAtNanos;
    long fencedAtNanos;
    long recalledUpTo;
    /** How long its last task took. */
    long lastElapsedNanos = Long.MAX_VALUE;

    /** Why we fenced it. */
    @Nullable
    String fenceCause;
    /** False if we fenced it for reasons of our own, so that neither its tasks nor its node are to blame. */
    boolean atFault = true;

    @Nullable
    RankSet listedIn;

    int listedAt;

    private int depth = MIN_DEPTH;

    Rank(RankId id, Node node, int failedStarts) {
        this.id = id;
        this.node = node;
        this.failedStarts = failedStarts;
        slot = node.freeSlot();
    }

    /** Whether it counts towards the size of the run. */
    boolean isInPool() {
        return gang == null && !spare && !leaving && !hasSuccessor;
    }

    boolean takesWork() {
        return state == State.READY && gang == null && !spare && !leaving && unfitBecause == null;
    }

    /** One that is about to move would hold its move up for as long as the gang runs. */
    boolean canSeat(TaskNode gang) {
        return takesWork() && !hasSuccessor && node.mayHave(gang.needs.devices());
    }

    boolean isIdle() {
        return listedIn != null && held.isEmpty();
    }

    /** Whether it has attempts, and they all wait for tasks that they called. */
    boolean isWaiting() {
        return !held.isEmpty() && held.getFirst().waiting && held.stream().allMatch(attempt -> attempt.waiting);
    }

    /** The attempt whose turn it is. Those below it wait. */
    @Nullable
    Attempt top() {
        Attempt top = held.peekFirst();
        if (top != null && top.waiting) {
            for (Attempt attempt : held) {
                top = attempt.taken ? attempt : top;
            }
        }
        return top;
    }

    void dismiss(long nowNanos) {
        state = State.DISMISSED;
        dismissed = true;
        fencedAtNanos = nowNanos;
    }

    boolean hasRoom() {
        return held.size() < depth && (held.isEmpty() || !(held.getLast().task.suspect || held.getFirst().waiting));
    }

    /** The queue deepens slowly while tasks are short, and is cut at the first long one. */
    void adaptDepth(long elapsedNanos) {
        lastElapsedNanos = elapsedNanos;
        long fitting = WORK_AHEAD_NANOS / Math.max(1, elapsedNanos);
        depth = (int) Math.max(MIN_DEPTH, Math.min(fitting, Math.min(depth + 1, MAX_DEPTH)));
    }

    @Nullable
    Attempt find(long attemptId) {
        for (Attempt attempt : held) {
            if (attempt.id >= attemptId) {
                return attempt.id == attemptId ? attempt : null;
            }
        }
        return null;
    }

    /** The attempt that was running when the rank died, if that is certain. */
    @Nullable
    Attempt knownToBeRunning() {
        Attempt lastTaken = null;
        for (Attempt attempt : held) {
            lastTaken = attempt.taken ? attempt : lastTaken;
        }
        boolean runs = lastTaken != null && (!lastTaken.waiting || lastTaken.isSuspectThatGoesOn());
        return runs && (exact || lastTaken == held.peekLast()) ? lastTaken : null;
    }
}
