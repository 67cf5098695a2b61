package dev.offload.internal.common.concurrent;

import dev.offload.internal.common.launch.FatalError;

/** The runtime's threads never keep a JVM alive: when {@code main} dies, so does the run. When one of them dies, so does the JVM. */
public final class Daemons {
    private Daemons() {}

    public static Thread create(String name, Runnable body) {
        if (Thread.currentThread() instanceof SimulatedThread simulated) {
            return simulated.newThread(name, body);
        }
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler(FatalError.HANDLER);
        return thread;
    }

    public static Thread start(String name, Runnable body) {
        Thread thread = create(name, body);
        thread.start();
        return thread;
    }
}
