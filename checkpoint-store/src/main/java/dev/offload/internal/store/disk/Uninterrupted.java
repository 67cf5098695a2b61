package dev.offload.internal.store.disk;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Runs work that needs a FileChannel on a thread of its own, because an interrupt of the caller would close it. */
public final class Uninterrupted {
    private Uninterrupted() {}

    /** Waits for the result, keeps the caller's interrupt flag, and explains a failure as one to write to the folder. */
    public static <T> T write(Path folder, Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> complete(result, folder, work), "offload-journal-io");
        thread.setDaemon(true);
        thread.start();
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof JournalException explained ? explained : e;
        }
    }

    private static <T> void complete(CompletableFuture<T> result, Path folder, Callable<T> work) {
        try {
            result.complete(work.call());
        } catch (Throwable e) {
            result.completeExceptionally(Disk.writeFailure(folder, e));
        }
    }
}
