package dev.offload.testkit;

/**
 * What a run's journal says, since the last checkpoint of {@code main}. It is read afresh each time. The {@code await}
 * methods wait up to 30 s for a run that is still going, and throw an {@link AssertionError} otherwise.
 *
 * <p>A method is named as in messages ({@code "Survey.image"}), and its calls are counted from 1.
 */
public interface History {
    /** The number of the call's last attempt, or 0. One that was queued when the host was killed counts. */
    int attempts(String method, int call);

    /** How many tasks have a result. */
    int tasksCompleted();

    /** How many ranks were lost, or failed to start, while their host lived. */
    int ranksLost();

    /** How many replacements joined. */
    int ranksReplaced();

    /** How often a finished task ran again, to bring back a lost result or version of a resident. */
    int rebuilds();

    /** How often a host opened the journal. */
    int hostStarts();

    /** Waits until {@link #attempts} is exactly this. */
    History awaitAttempts(String method, int call, int attempts);

    /** Waits until at least this many tasks have a result. */
    History awaitTasksCompleted(int tasks);

    /** Waits until {@link #ranksLost} is exactly this. */
    History awaitRanksLost(int ranks);

    /** Waits until {@link #ranksReplaced} is exactly this. */
    History awaitRanksReplaced(int ranks);

    /** Fails if a task ran although its result was in the journal. */
    History assertNoTaskRanAgain();

    /** Fails unless the run was resumed, and each resumed {@code main} repeated the calls that were journalled. */
    History assertResumeDidNotDiverge();
}
