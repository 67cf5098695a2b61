package dev.offload.internal.recovery;

/** Something that happened. What a rank sent along is an {@code Object}: it is handed on, and never looked into. */
public sealed interface Event {
    /** A monotonic clock's reading. Due at least every {@link Coordinator#nanosBetweenTicks}. */
    record Tick(long nowNanos) implements Event {}

    /** The program called a task. Inputs that the coordinator does not know have completed. */
    @SuppressWarnings("ArrayRecordComponent") // Boxed ids would cost an allocation each on the task path.
    record Submitted(long task, long[] inputs, TaskPolicy policy, TaskHistory history) implements Event {}

    record Cancelled(long task, boolean interrupt) implements Event {}

    /** What a rank says or does. It is dropped once that rank has ended. */
    sealed interface FromRank extends Event {
        RankId rank();
    }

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
    record Ended(RankId rank, String cause) implements FromRank {}

    /** The rank began an attempt, by reading its arguments. */
    record Taken(RankId rank, long attempt) implements FromRank {}

    /** The task's own code began. Sent only for a task with a timeout. */
    record Running(RankId rank, long attempt) implements FromRank {}

    /** That code has ended. It may overtake {@link Running}. */
    record Ran(RankId rank, long attempt) implements FromRank {}

    record Saved(RankId rank, long attempt, Object progress) implements FromRank {}

    record Returned(RankId rank, long attempt, long elapsedNanos, Object result) implements FromRank {}

    record Threw(RankId rank, long attempt, Object thrown) implements FromRank {}

    /** The answer to a recall: the rank will skip the attempts above {@code after}, up to {@code upTo}. */
    record Recalled(RankId rank, long after, long upTo) implements FromRank {}
}
