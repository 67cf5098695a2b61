package dev.offload.internal.runtime.rank.control;

import dev.offload.internal.common.launch.FatalError;
import dev.offload.internal.recovery.LastingError;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the errors that a new rank might not have from those that are plainly a task's own. It keeps back some memory
 * and file descriptors, so that a rank that has run out of them can still say so.
 */
public final class RankHealth {
    /** A new thread would share the JVM's classes, heap and files, so it only escapes interrupts. */
    static final RankHealth OF_THREAD = new RankHealth(false);

    private static final String NO_DESCRIPTORS = "it ran out of file descriptors";
    private static final int MOST_CAUSES = 16;
    private static final int SPARE_DESCRIPTORS = 16;

    /** G1 allocates only in free regions. An array of this size has one to itself. */
    private static final int SPARE_BYTES =
            (int) Math.max(2 << 20, Math.min(Runtime.getRuntime().maxMemory() / 2048, 32 << 20));

    private final boolean ownsJvm;
    private List<FileInputStream> spareDescriptors = List.of();
    private byte @Nullable [] spareMemory;

    private RankHealth(boolean ownsJvm) {
        this.ownsJvm = ownsJvm;
    }

    public static RankHealth ofProcess() {
        RankHealth health = new RankHealth(true);
        health.spareDescriptors = openDescriptors();
        health.keepMemoryBack();
        return health;
    }

    public void keepMemoryBack() {
        if (ownsJvm && spareMemory == null) {
            spareMemory = new byte[SPARE_BYTES];
        }
    }

    /** For an error in the runtime's own steps, which cannot be taken up again. */
    public void onOutOfMemory(OutOfMemoryError error) {
        if (ownsJvm) {
            FatalError.halt(Thread.currentThread(), error);
        }
    }

    /** Call it before anything else is allocated. */
    @Nullable
    public LastingError diagnose(Throwable thrown, int method, boolean cancelled) {
        try {
            Throwable cause = thrown;
            for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
                LastingError error = ownsJvm ? ofJvm(cause, method) : null;
                if (error != null) {
                    return error;
                }
                if (!cancelled
                        && (cause instanceof InterruptedException || cause instanceof ClosedByInterruptException)) {
                    return new LastingError("an interrupt that no cancellation sent", method + " interrupted");
                }
                cause = cause.getCause();
            }
        } catch (RuntimeException ofTheExceptionsOwnMethods) {
            // Then it is none of the JVM's.
        }
        return null;
    }

    private @Nullable LastingError ofJvm(Throwable cause, int method) {
        if (cause instanceof OutOfMemoryError error) {
            spareMemory = null;
            return ofMemory(error, method);
        }
        if ((cause instanceof IOException || cause instanceof LinkageError) && lacksDescriptors()) {
            close(spareDescriptors);
            return new LastingError(NO_DESCRIPTORS, null);
        }
        boolean ofInitializer = isOfInitializer(cause);
        if (ofInitializer || cause instanceof LinkageError || cause instanceof InternalError) {
            return new LastingError(cause.getClass().getName(), signatureOf(cause, method), ofInitializer);
        }
        if (cause instanceof IOException && String.valueOf(cause.getMessage()).contains("Too many open files")) {
            return new LastingError(NO_DESCRIPTORS, method + " descriptors");
        }
        return null;
    }

    /** The signature says how much stays in use, so that a leak does not pass for a task that is too large. */
    private static LastingError ofMemory(OutOfMemoryError error, int method) {
        String name = OutOfMemoryError.class.getName();
        String message = Objects.toString(error.getMessage(), "");
        if (message.contains("native thread") || message.contains("Metaspace") || message.contains("class space")) {
            return new LastingError(name, null);
        }
        Runtime jvm = Runtime.getRuntime();
        jvm.gc();
        long quartersInUse = 4 * (jvm.totalMemory() - jvm.freeMemory()) / jvm.maxMemory();
        // The message about direct buffers has their bytes in use.
        String kind = message.contains("direct buffer") ? message : withoutNumbers(message);
        return new LastingError(
                name, quartersInUse >= 2 ? null : method + " " + quartersInUse + " " + kind, isOfInitializer(error));
    }

    /** The JVM wraps an initializer's exceptions, but lets its errors through. */
    private static boolean isOfInitializer(Throwable thrown) {
        return thrown instanceof ExceptionInInitializerError
                || thrown instanceof NoClassDefFoundError
                || (thrown instanceof Error
                        && Stream.of(thrown.getStackTrace())
                                .anyMatch(frame -> frame.getMethodName().equals("<clinit>")));
    }

    private static String signatureOf(Throwable error, int method) {
        StackTraceElement[] stack = error.getStackTrace();
        return method + " " + withoutNumbers(error.toString()) + " " + (stack.length == 0 ? "" : stack[0]);
    }

    private static String withoutNumbers(String text) {
        return text.replaceAll("[0-9]+", "");
    }

    /** An exception's message would not do: it is in the user's language. */
    private static boolean lacksDescriptors() {
        List<FileInputStream> opened = openDescriptors();
        close(opened);
        return opened.size() < SPARE_DESCRIPTORS;
    }

    /** It must load no class, which could take a descriptor. */
    private static void close(List<FileInputStream> streams) {
        for (FileInputStream stream : streams) {
            try {
                stream.close();
            } catch (IOException closedAllTheSame) {
                // Nothing was written.
            }
        }
    }

    private static List<FileInputStream> openDescriptors() {
        List<FileInputStream> opened = new ArrayList<>();
        try {
            while (opened.size() < SPARE_DESCRIPTORS) {
                opened.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException noneLeft) {
            // The count says so.
        }
        return opened;
    }
}
