package dev.offload.testkit;

import java.util.List;
import java.util.Optional;

/** One command's worth of a run: the host is started again after each fault that ends it. */
public interface Run {
    /** Waits for the end, and returns the exit status. In-process, it is 1 if {@code main} threw, and else 0. */
    int awaitStatus();

    /** Waits for the end, and fails unless the status is 0. */
    Run assertSucceeded();

    /** What has been written to standard output so far, by the host and the ranks. */
    String output();

    /** The same for standard error, where Offload's own lines go. */
    String errorOutput();

    /** What the journal says. */
    History history();

    /** The host's process, while there is one, for a test that sends signals of its own. Empty in-process. */
    Optional<ProcessHandle> host();

    /** The same for {@code mpiexec}. */
    Optional<ProcessHandle> mpiexec();

    /** The same for the ranks' JVMs. */
    List<ProcessHandle> ranks();
}
