package dev.offload.internal.recovery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something to do. Effects are to be journalled first, and then carried out in the order in which they came. */
public sealed interface Effect {
    /** Start a rank. It must be answered by {@link Event.Joined} or {@link Event.Ended}. */
    record Spawn(RankId rank, String node) implements Effect {}

    /** The rank joined the pool. */
    record Admit(RankId rank, String node, boolean replacement) implements Effect {}

    /** Start ranks together, with a communicator of their own. Each is answered as any spawn is. */
    record SpawnGang(List<Spawn> members) implements Effect {}

    record Tell(RankId rank, Cue cue, long attempt, long number) implements Effect {}

    enum Cue {
        /** The gang's checkpoint is in the journal. */
        SAVED,
        /** The run is about to be stopped. */
        SAVE_WANTED,
        /** Answered by {@link Event.Present}. */
        ROLL_CALL,
        /** Answered by {@link Event.AtIteration}. */
        ASK_ITERATION,
        /** Take a checkpoint when the iteration with this count begins. */
        SAVE_AT,
        /** The same, and go no further. */
        YIELD_AT,
        /** The rank is kept in spite of its {@link LastingError}. */
        GO_ON
    }

    /** Do what an attempt has asked. */
    record Serve(long task, RankId rank, long attempt, Object request) implements Effect {}

    record Ping(RankId rank) implements Effect {}

    /** Kill the rank. */
    record Fence(RankId rank) implements Effect {}

    /**
     * The rank is out of the pool: free what it held.
     *
     * @param joined false if it never got ready
     * @param replayed how many of its tasks run again
     */
    record Release(RankId rank, String node, String cause, boolean joined, int replayed) implements Effect {}

    /** Tell an idle rank to quit. */
    record Dismiss(RankId rank) implements Effect {}

    /** A rank that was dismissed is gone: free what it held. */
    record Retire(RankId rank, String node) implements Effect {}

    /** An order is done, or cannot be. */
    record Answer(long order, @Nullable String problem) implements Effect {}

    /** The run wants another number of ranks. */
    record Resize(int ranks) implements Effect {}

    /** One rank's residents begin to move to another. */
    record Move(RankId from, RankId to) implements Effect {}

    /** What is to be done about resident data. */
    sealed interface OnResidents extends Effect {}

    /** Ask a rank for a version. */
    record Fetch(RankId rank, long version) implements OnResidents {}

    /** Send a version to a rank, without a task. */
    record Install(RankId rank, int slot, long version) implements OnResidents {}

    record Drop(RankId rank, long version) implements OnResidents {}

    /** Keep a version that has reached the host. */
    record Shelve(long version, Object value) implements OnResidents {}

    /** Free the host's memory of it. A checkpoint stays. */
    record Unshelve(long version) implements OnResidents {}

    /** Write the host's copy to disk, and then say {@code STORED}. */
    record Store(long version) implements OnResidents {}

    /** Write it where ranks can map it, and then say {@code MAPPED}. */
    record Map(long version) implements OnResidents {}

    /** The host has what the program wanted. */
    record Deliver(long version) implements OnResidents {}

    /** It never will. */
    record Spoil(long version, Object reason) implements OnResidents {}

    /** Nothing can need this version again. */
    record Free(long version) implements OnResidents {}

    /** Submit this writer again, under the negative of its id. */
    record Rebuild(long task) implements OnResidents {}

    /** This writer will not be rebuilt any more. */
    record Forget(long task) implements OnResidents {}

    /**
     * Send a task to a rank. Attempt ids grow, and a rank takes its attempts in that order.
     *
     * @param number 1 for the task's first attempt
     * @param announce whether {@link Event.Taken} must be seen even if the rank dies at once
     * @param besideWaiting whether it is to run while the rank's other attempts wait
     * @param grant null for a task without needs
     */
    record Dispatch(
            long task,
            RankId rank,
            long attempt,
            int number,
            boolean announce,
            boolean besideWaiting,
            @Nullable Grant grant)
            implements Effect {}

    /** Ask a rank to give back the attempts that it has not begun. */
    record Recall(RankId rank, long upTo) implements Effect {}

    /** Tell an attempt that its task is cancelled. */
    record Stop(RankId rank, long attempt, boolean interrupt) implements Effect {}

    /** Keep a task's progress, and let the attempt go on. For a gang, this and a result are lists, by member. */
    record Save(long task, RankId rank, long attempt, Object progress) implements Effect {}

    /** An attempt threw or timed out, and the task has a retry left. */
    record Retry(long task, RankId rank) implements Effect {}

    /** An attempt that had begun, or may have, was lost with its rank. */
    record Replay(long task, RankId rank, boolean charged) implements Effect {}

    record Complete(long task, RankId rank, long elapsedNanos, Object result) implements Effect {}

    /** A task will have no result. Its dependants fail next. */
    record Fail(long task, Failure failure, int attempts, List<Integer> ranks) implements Effect {}

    /** No rank will run on this node any more. */
    record SetAside(String node, String reason) implements Effect {}

    /** The run goes on with fewer ranks than it wanted. Comes once at most. */
    record Shrink(String reason) implements Effect {}

    /** No rank is left, and none can be started. */
    record Abort(String reason) implements Effect {}
}
