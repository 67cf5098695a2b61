package dev.offload.internal.values.blocks;

/** Where a block lies. */
public enum Tier {
    /** In memory, with its pages. */
    WARM,
    /** In memory, perhaps without pages. A system call writes it first, which can fail where a mapping would crash. */
    COLD,
    /** In the spill file. */
    DISK
}
