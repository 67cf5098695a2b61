package dev.offload.internal.runtime.rank.residents;

/** The rank cannot run an attempt, which is no fault of the task's. */
public final class Declined extends RuntimeException {
    public Declined() {
        super(null, null, false, false);
    }
}
