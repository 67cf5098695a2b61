package dev.offload.internal.transport;

/** The start of one rank's process. */
public interface RankStart {
    /** True if it had not begun, and now never will. The members of a gang are cancelled together. */
    boolean cancelIfQueued();
}
