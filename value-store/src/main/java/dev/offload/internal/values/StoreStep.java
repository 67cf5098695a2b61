package dev.offload.internal.values;

/** Where faults can be injected. Each is reached in the middle of a value's copy. */
public enum StoreStep {
    /** It receives a value. */
    FETCH,
    /** It sends a value to another store. */
    SERVE,
    SPILL,
    WRITE_BEHIND
}
