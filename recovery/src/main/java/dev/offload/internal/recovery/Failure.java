package dev.offload.internal.recovery;

/** Why a task has no result. */
public sealed interface Failure {
    record Threw(RankId rank, String node, Object thrown) implements Failure {}

    record TimedOut(RankId rank, String node, long timeoutNanos) implements Failure {}

    /** The rank, node and cause are those of the last death. */
    record EndedRanks(int deaths, RankId rank, String node, String cause) implements Failure {}

    /** Says what each node lacks. */
    record NoDevice(String lacks) implements Failure {}

    record TooFewRanks(int needed, int fitting) implements Failure {}

    /** A resident that it reads can no longer be had. */
    record Spoiled(Object reason) implements Failure {}

    record InputFailed(long input) implements Failure {}

    record Cancelled() implements Failure {}
}
