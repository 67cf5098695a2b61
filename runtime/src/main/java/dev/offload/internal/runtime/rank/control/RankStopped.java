package dev.offload.internal.runtime.rank.control;

/** Unwinds the task thread of a rank that was told to quit, or is a thread and was killed. */
public final class RankStopped extends Error {
    RankStopped() {
        super("the rank was stopped", null, false, false);
    }
}
