package dev.offload.internal.runtime.rank;

/** What moves a rank's rings to and from another node. A thread that waits for a ring can do that work itself. */
public interface Carrier {
    /** For rings that need no moving. */
    Carrier NONE = new Carrier() {};

    /** Moves what can be moved at once, and says whether there was anything. */
    default boolean help() {
        return false;
    }

    /** The helper is about to sleep. */
    default void stopHelping() {}
}
