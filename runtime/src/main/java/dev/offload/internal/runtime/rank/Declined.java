package dev.offload.internal.runtime.rank;

/** The rank cannot run an attempt, which is no fault of the task's. */
final class Declined extends RuntimeException {
    Declined() {
        super(null, null, false, false);
    }
}
