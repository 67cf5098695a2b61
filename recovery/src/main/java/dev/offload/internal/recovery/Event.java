package dev.offload.internal.recovery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that happened. What a rank sent along is an {@code Object}: it is handed on, and never looked into. */
public sealed interface Event {
    /** A monotonic clock's reading. Due at least every {@link Coordinator#nanosBetweenTicks}. */
    record Tick(long nowNanos) implements Event {}

    /** The program called a task. Inputs that the coordinator does not know have completed. */
    @SuppressWarnings("ArrayRecordComponent") // Boxed ids would cost an allocation each on the task path.
    record Submitted(long task, long[] inputs, TaskPolicy policy, TaskHistory history, Needs needs) implements Event {
        public Submitted(long task, long[] inputs, TaskPolicy policy, TaskHistory history) {
            this(task, inputs, policy, history, Needs.NONE);
        }
    }

    record Cancelled(long task, boolean interrupt) implements Event {}

    record Ordered(long id, Order order) implements Event {}

    /** What the host says of resident data. */
    sealed interface OfResidents extends Event {}

    /** A resident's first version, which the host has, and its handle uses. */
    record Created(long version, long bytes) implements OfResidents {}

    /**
     * The program called a task that writes residents, whose handles now use the new versions. Comes before {@link
     * Submitted}, which is left out if the task has an outcome already.
     */
    record Derived(long task, List<Use> uses, boolean finishedBefore) implements OfResidents {}

    /** Whether the writers that are kept for replays take too much of the host's memory. */
    record LineageFull(boolean full) implements OfResidents {}

    /** The version could not be rebuilt, or cannot leave its rank. */
    record Spoiled(long version, Object reason) implements OfResidents {}

    record OfVersion(long version, What what) implements OfResidents {
        public enum What {
            /** Something needs its value, until it is released. */
            HELD,
            RELEASED,
            /** It must be kept or rebuildable, until it is unpinned. */
            PINNED,
            UNPINNED,
            /** The program waits for {@link Effect.Deliver}. */
            WANTED,
            TO_STORE,
            /** It is on disk: after {@link Effect.Store}, or from an earlier start. */
            STORED,
            MAPPED
        }
    }

    /** What a rank says or does. It is dropped once that rank has ended. */
    sealed interface FromRank extends Event {
        RankId rank();
    }

    sealed interface OfAttempt extends FromRank {
        long attempt();
    }

    /** What a gang's member says at the top of an iteration. */
    sealed interface OfIteration extends OfAttempt {}

    /** How many iterations the member has begun. It begins no other until it is told where to stop. */
    record AtIteration(RankId rank, long attempt, long begun) implements OfIteration {}

    record WantsSize(RankId rank, long attempt, int size) implements OfIteration {}

    /** One member's part of a checkpoint. */
    record MemberSaved(RankId rank, long attempt, Object progress, long bytes, Reason reason) implements OfIteration {
        public enum Reason {
            /** The task chose to. */
            OWN,
            /** The coordinator asked for it. */
            ASKED,
            /** The member now waits to be halted, so that a gang of another size can go on. */
            YIELD
        }
    }

    /** A member answers the roll call. */
    record Present(RankId rank) implements FromRank {}

    /** The attempt begins, or ends, a wait for tasks that it called. */
    record Waiting(RankId rank, long attempt, boolean waiting) implements OfAttempt {}

    /** The attempt wants something of the host, such as a call. */
    record Asked(RankId rank, long attempt, Object request) implements OfAttempt {}

    /**
     * A spawned rank is ready.
     *
     * @param exact whether all that it sends is seen before its end; if not, the last messages may be lost with it
     */
    record Joined(RankId rank, boolean exact) implements FromRank {}

    /** The rank answered a ping. */
    record Heard(RankId rank) implements FromRank {}

    /** The rank's node has got the order to kill it. */
    record Killing(RankId rank) implements FromRank {}

    /** The rank's processes are gone, or it could not be started. */
    record Ended(RankId rank, String cause, boolean outOfMemory) implements FromRank {
        public Ended(RankId rank, String cause) {
            this(rank, cause, false);
        }
    }

    /** The rank began an attempt, by reading its arguments. */
    record Taken(RankId rank, long attempt) implements FromRank {}

    /** The task's own code began. Sent only for a task with a timeout. */
    record Running(RankId rank, long attempt) implements OfAttempt {}

    /** That code has ended. It may overtake {@link Running}. */
    record Ran(RankId rank, long attempt) implements OfAttempt {}

    record Saved(RankId rank, long attempt, Object progress) implements OfAttempt {}

    record Returned(RankId rank, long attempt, long elapsedNanos, Object result) implements OfAttempt {}

    record Threw(
            RankId rank,
            long attempt,
            Object thrown,
            @Nullable LastingError lasting) implements OfAttempt {
        public Threw(RankId rank, long attempt, Object thrown) {
            this(rank, attempt, thrown, null);
        }
    }

    /** The rank could not serialize a version. */
    record Unsendable(RankId rank, long version, Object reason) implements FromRank {}

    /** The rank has a copy of a version. */
    record Gained(RankId rank, long version, long bytes) implements FromRank {}

    /**
     * The answer to a fetch, or the rank's own doing.
     *
     * @param value null if the rank sent none
     * @param kept whether the rank still has its copy
     */
    record HandedOver(RankId rank, long version, @Nullable Object value, long bytes, boolean kept)
            implements FromRank {}

    /** The rank's node has no device of these kinds. */
    record Lacks(RankId rank, int devices, String reason) implements FromRank {}

    /** The rank cannot run the attempt, and has not run any of the task's code. */
    record Declined(RankId rank, long attempt) implements OfAttempt {}

    /** The rank's device is ruined. The attempt's outcome follows, and then the rank waits to be killed. */
    record Broke(RankId rank) implements FromRank {}

    /** The answer to a recall: the rank will skip the attempts above {@code after}, up to {@code upTo}. */
    record Recalled(RankId rank, long after, long upTo) implements FromRank {}
}
