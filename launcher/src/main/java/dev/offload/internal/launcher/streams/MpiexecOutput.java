package dev.offload.internal.launcher.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;

/** Copies what mpiexec itself says as it comes, and keeps the end of it, where mpiexec says why it gave up. */
public final class MpiexecOutput {
    private static final int TAIL_CHARS = 16 * 1024;

    private final StringBuilder tail = new StringBuilder();
    private final Thread thread;
    private volatile boolean writing;
    private volatile boolean muted;

    public MpiexecOutput(InputStream from, ByteSink to) {
        thread = new Thread(() -> copy(from, to), "offload-output");
        thread.setDaemon(true);
        thread.start();
    }

    public void mute() {
        muted = true;
    }

    public synchronized String tail() {
        return tail.toString();
    }

    /** Waits as long as the reader needs, but not for a stray process that keeps the pipe open. */
    public void awaitEnd() throws InterruptedException {
        do {
            thread.join(1000);
        } while (thread.isAlive() && writing && !muted);
    }

    private void copy(InputStream from, ByteSink to) {
        byte[] buffer = new byte[64 * 1024];
        try (from) {
            for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
                remember(new String(buffer, 0, count, UTF_8));
                if (!muted) {
                    writing = true;
                    to.accept(buffer, count);
                    writing = false;
                }
            }
        } catch (IOException closed) {
            writing = false;
        }
    }

    private synchronized void remember(String text) {
        tail.append(text).delete(0, Math.max(0, tail.length() - TAIL_CHARS));
    }
}
