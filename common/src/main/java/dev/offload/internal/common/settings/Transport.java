package dev.offload.internal.common.settings;

/** How data travels between the host and its ranks. */
public enum Transport {
    /** Shared memory on the host's node, one-sided calls to other nodes. */
    AUTO,
    ONE_SIDED,
    TWO_SIDED
}
