package dev.offload.internal.transport.link;

/** What moves a rank's rings to and from another node. A thread that waits for a ring can do that work itself. */
public interface LinkPump {
    /** For rings that need no moving. */
    LinkPump NONE = new LinkPump() {};

    /** Moves what can be moved at once, and says whether there was anything. */
    default boolean help() {
        return false;
    }

    /** The helper is about to sleep. */
    default void stopHelping() {}
}
