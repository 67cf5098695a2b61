package dev.offload.internal.common.launch;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Ends the JVM when one of Offload's threads dies, because the others would wait for it for ever. It allocates nothing,
 * since a full heap is the usual cause.
 */
public final class FatalError {
    /** Loading this also prepares all that {@link #halt} needs. */
    public static final Thread.UncaughtExceptionHandler HANDLER = FatalError::halt;

    private static final int MOST_CAUSES = 16;
    private static final byte[] LINE = new byte[1024];
    private static final OutputStream STANDARD_ERROR = new FileOutputStream(FileDescriptor.err);
    private static final Runtime RUNTIME = Runtime.getRuntime();

    static {
        // Linking a class or a string literal allocates, so each path is taken once while that is possible.
        loadWhatHaltUses();
        for (Throwable sample : new Throwable[] {
            new Error(new OutOfMemoryError("Java heap space")), new OutOfMemoryError("native thread"), new Error()
        }) {
            report(Thread.currentThread(), sample, OutputStream.nullOutputStream());
        }
    }

    private FatalError() {}

    /** Null unless it is one, or was caused by one. */
    public static @Nullable OutOfMemoryError outOfMemoryIn(Throwable thrown) {
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++) {
            if (cause instanceof OutOfMemoryError outOfMemory) {
                return outOfMemory;
            }
            cause = cause.getCause();
        }
        return null;
    }

    @SuppressWarnings("CatchAndPrintStackTrace")
    public static void halt(Thread thread, Throwable thrown) {
        int status = ExitStatus.THREAD_DIED;
        try {
            status = report(thread, thrown, STANDARD_ERROR);
            if (status == ExitStatus.THREAD_DIED) {
                thrown.printStackTrace();
            }
        } finally {
            RUNTIME.halt(status);
        }
    }

    /** Returns the exit status. */
    private static synchronized int report(Thread thread, Throwable thrown, OutputStream out) {
        OutOfMemoryError outOfMemory = outOfMemoryIn(thrown);
        String cause = outOfMemory == null ? null : outOfMemory.getMessage();
        boolean lacksThreads = cause != null && cause.contains("native thread");
        int length = append(append(0, "offload: the thread "), thread.getName());
        if (outOfMemory == null) {
            length = append(length, " has died, so its JVM ends.\n");
        } else if (lacksThreads) {
            length = append(length, " cannot start another, so its JVM ends. Raise ulimit -u, or start fewer.\n");
        } else {
            length = append(append(length, " ran out of memory ("), String.valueOf(cause));
            length = append(length, "), so its JVM ends. Give that a larger -Xmx.\n");
        }
        try {
            out.write(LINE, 0, length);
        } catch (IOException closed) {
            // The status still says it.
        }
        return outOfMemory == null || lacksThreads ? ExitStatus.THREAD_DIED : ExitStatus.OUT_OF_MEMORY;
    }

    private static void loadWhatHaltUses() {
        try {
            Class.forName("java.lang.Shutdown");
        } catch (ClassNotFoundException otherJdk) {
            // Then its own halt must do without.
        }
    }

    private static int append(int at, String text) {
        int count = Math.min(text.length(), LINE.length - at);
        for (int i = 0; i < count; i++) {
            LINE[at + i] = (byte) text.charAt(i);
        }
        return at + count;
    }
}
