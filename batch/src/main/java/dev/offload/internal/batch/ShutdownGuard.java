package dev.offload.internal.batch;

import dev.offload.internal.common.launch.Notice;
import java.util.concurrent.locks.LockSupport;

/** Ends the jobs in good order on SIGINT or SIGTERM, and when the batch is left for any other reason. */
final class ShutdownGuard implements AutoCloseable {
    private final Runnable endJobs;
    private final Thread hook = new Thread(this::onSignal);
    private volatile boolean signalled;

    ShutdownGuard(Runnable endJobs) {
        this.endJobs = endJobs;
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** The signal's own exit status is to stand, and the jobs' ends from now on are none of their doing. */
    void haltHereIfSignalled() {
        while (signalled) {
            LockSupport.park();
        }
    }

    @Override
    public void close() {
        endJobs.run();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            signalled = true;
            haltHereIfSignalled();
        }
    }

    private void onSignal() {
        signalled = true;
        endJobs.run();
        System.err.println(
                Notice.note("interrupted. The same command resumes the batch.").line());
    }
}
