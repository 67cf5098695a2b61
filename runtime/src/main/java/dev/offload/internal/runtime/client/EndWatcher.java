package dev.offload.internal.runtime.client;

import dev.offload.internal.runtime.multihost.JvmExit;
import java.util.Arrays;
import java.util.List;

/**
 * Acts for a runtime that has something left when the program ends. Like the threads of a pool, its own keeps the JVM
 * alive. That is no job for a shutdown hook, which could neither be interrupted nor set the exit status.
 */
final class EndWatcher {
    private static final String NAME = "offload-end";
    /** The JVM's own thread, which waits for this one. */
    private static final String JVM_WAITER = "DestroyJavaVM";

    private final Runnable finish;
    private final Thread thread;
    private final Thread hook;
    private volatile boolean dismissed;

    /**
     * @param finish runs when the program's last thread has ended, unless {@code main} threw. If it throws, the status is 1.
     * @param onExit runs if the JVM exits first
     */
    EndWatcher(Runnable finish, Runnable onExit) {
        this.finish = finish;
        // Not in the program's group, whose threads a tool that runs main, such as Maven, waits for.
        thread = new Thread(rootGroup(), this::watch, NAME);
        thread.setDaemon(false);
        hook = new Thread(onExit, "offload-exit");
    }

    void start() {
        JvmExit.watchMain();
        Runtime.getRuntime().addShutdownHook(hook);
        thread.start();
    }

    void dismiss() {
        dismissed = true;
        if (!thread.equals(Thread.currentThread())) {
            thread.interrupt();
        }
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook finds nothing left to do.
        }
    }

    private void watch() {
        if (!awaitProgram() || JvmExit.mainHasThrown()) {
            return;
        }
        try {
            finish.run();
        } catch (RuntimeException | Error e) {
            if (!JvmExit.hasBegun()) {
                thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
                System.exit(1);
            }
        }
    }

    /** False if it is dismissed first. */
    private boolean awaitProgram() {
        for (List<Thread> left = programThreads(); !dismissed && !left.isEmpty(); left = programThreads()) {
            try {
                left.get(0).join();
            } catch (InterruptedException perhapsDismissed) {
                // The loop looks.
            }
        }
        return !dismissed;
    }

    private static List<Thread> programThreads() {
        for (int room = 256; ; room *= 4) {
            Thread[] all = new Thread[room];
            int count = rootGroup().enumerate(all);
            if (count < room) {
                return Arrays.stream(all, 0, count)
                        .filter(other ->
                                !other.isDaemon() && !List.of(NAME, JVM_WAITER).contains(other.getName()))
                        .toList();
            }
        }
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        while (group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }
}
