package dev.offload.testkit;

/** What the ranks of a test are. */
public enum Mode {
    /** Threads of the test's JVM: fast, and open to a debugger. Faults are imitated. */
    IN_PROCESS,
    /** Processes under a real {@code mpiexec}. Faults are real signals. */
    MPI
}
