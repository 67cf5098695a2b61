package dev.offload.internal.runtime.rank.control;

/** What only a rank that is a process of its own has to do. */
public interface ProcessHooks {
    /** For ranks that are threads. */
    ProcessHooks NONE = new ProcessHooks() {};

    /** The host has sent something that may not be in the ring yet. */
    default void onWake() {}

    /** The rank is told to quit amid a task, which may never return. */
    default void onQuitDuringTask() {}

    /** Another task needs the memory that this rank's garbage takes. */
    default void onTrim() {}

    /** A process that may use all the CPUs that the run has on this node. */
    default long unboundProcess() {
        return ProcessHandle.current().pid();
    }
}
