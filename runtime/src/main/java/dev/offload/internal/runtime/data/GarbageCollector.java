package dev.offload.internal.runtime.data;

import java.lang.ref.Reference;

/** Tells the host which handles the program has let go. A simulation has its own, so that the JVM's decides nothing. */
public interface GarbageCollector {
    GarbageCollector OF_THIS_JVM = System::gc;

    void collect();

    /** The host will act on this reference once it is cleared. */
    default void onWatched(Reference<Object> reference) {}
}
