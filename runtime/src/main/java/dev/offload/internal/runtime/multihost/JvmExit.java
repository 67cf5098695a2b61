package dev.offload.internal.runtime.multihost;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Why this JVM is ending, which Java does not tell a shutdown hook. */
public final class JvmExit {
    private static final AtomicBoolean WATCHING = new AtomicBoolean();
    private static volatile boolean mainHasThrown;

    private JvmExit() {}

    /** From now on, {@link #mainHasThrown} is kept true. */
    public static void watchMain() {
        if (WATCHING.compareAndSet(false, true)) {
            mainThread().ifPresent(main -> {
                Thread.UncaughtExceptionHandler report = main.getUncaughtExceptionHandler();
                main.setUncaughtExceptionHandler((thread, thrown) -> {
                    mainHasThrown = true;
                    report.uncaughtException(thread, thrown);
                });
            });
        }
    }

    public static boolean mainHasThrown() {
        return mainHasThrown;
    }

    static Optional<Thread> mainThread() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("main"))
                .findFirst();
    }

    public static boolean hasBegun() {
        try {
            Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
            return false;
        } catch (IllegalStateException exiting) {
            return true;
        }
    }

    /** A signal runs the hooks from a thread that is named after it. */
    public static boolean isBySignal() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().matches("SIG\\w+ handler"));
    }

    /** By {@code System.exit} or a signal, as against the end of the program's last thread. */
    public static boolean isForced() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Stream::of)
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown")
                        && frame.getMethodName().equals("exit"));
    }
}
