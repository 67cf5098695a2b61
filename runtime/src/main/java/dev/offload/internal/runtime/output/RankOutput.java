package dev.offload.internal.runtime.output;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.CrashReport;
import dev.offload.internal.common.launch.OutputMessage;
import dev.offload.internal.common.launch.OutputMessage.Kind;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;

/**
 * Passes on what one rank and its children write, which its keeper sends. It has threads of its own, so that a slow
 * reader holds back the rank and not the host's loop, which alone calls the public methods.
 */
public final class RankOutput {
    /** For how long in all the rest is awaited once the rank is gone: a stray child, or a cut link, sends no end. */
    private static final int LAST_WAIT_MILLIS = 1000;

    private static final AtomicLong NUMBERS = new AtomicLong();

    private final long number = NUMBERS.incrementAndGet();
    private final Stream out = new Stream(Kind.OUT);
    private final Stream err = new Stream(Kind.ERR);
    private final List<CompletableFuture<?>> copies = new ArrayList<>();
    private final CrashReport crash = new CrashReport();
    private final List<Socket> waiters = new ArrayList<>();
    private volatile boolean gone;

    public void copyOut(Socket socket) {
        start(out, socket);
    }

    public void copyErr(Socket socket) {
        start(err, socket);
    }

    /** Serves the rank's {@link CountedStreams}. */
    public void answer(Socket socket) {
        waiters.add(socket);
        Daemons.start("offload-rank-output", () -> {
            try (socket) {
                DataInputStream in = new DataInputStream(socket.getInputStream());
                while (true) {
                    long outBytes = out.await(in.readLong());
                    long errBytes = err.await(in.readLong());
                    releaseHeld(false);
                    OutputRoute.send(new OutputMessage(Kind.SETTLE, number));
                    socket.getOutputStream().write(counts(outBytes, errBytes));
                }
            } catch (IOException | InterruptedException rankIsGone) {
                // Nobody waits any more.
            }
        });
    }

    /**
     * The rank is gone, or is being killed. The future completes once all is passed on.
     *
     * @param orderly whether it left by itself, so that an unfinished line is not one that a replay writes again
     */
    public CompletableFuture<Void> close(boolean orderly) {
        gone = true;
        waiters.forEach(IOUtils::closeQuietly);
        return CompletableFuture.allOf(copies.toArray(CompletableFuture[]::new))
                .thenRunAsync(() -> end(orderly), work -> Daemons.start("offload-rank-output", work));
    }

    static byte[] counts(long outBytes, long errBytes) {
        return ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(outBytes)
                .putLong(errBytes)
                .array();
    }

    private void start(Stream stream, Socket socket) {
        copies.add(CompletableFuture.runAsync(
                () -> stream.copy(socket), work -> Daemons.start("offload-rank-output", work)));
    }

    private void end(boolean orderly) {
        out.onEnd();
        err.onEnd();
        releaseHeld(!orderly);
        if (out.passed() + err.passed() > 0) {
            if (orderly) {
                OutputRoute.send(new OutputMessage(Kind.SETTLE, number));
            }
            OutputRoute.send(new OutputMessage(Kind.END, number));
        }
    }

    private void pass(Kind kind, byte[] bytes, int length) {
        if (kind == Kind.ERR) {
            send(kind, Arrays.copyOf(bytes, length));
            return;
        }
        synchronized (crash) {
            send(kind, crash.filter(bytes, length));
        }
    }

    private void releaseHeld(boolean died) {
        synchronized (crash) {
            send(died && crash.isRecognized() ? Kind.ERR : Kind.OUT, crash.release());
        }
    }

    private void send(Kind kind, byte[] bytes) {
        for (int from = 0; from < bytes.length; from += OutputMessage.MOST_BYTES) {
            int to = Math.min(bytes.length, from + OutputMessage.MOST_BYTES);
            OutputRoute.send(new OutputMessage(kind, number, Arrays.copyOfRange(bytes, from, to)));
        }
    }

    private final class Stream {
        private final Kind kind;
        private long passed;
        private boolean ended;

        Stream(Kind kind) {
            this.kind = kind;
        }

        void copy(Socket socket) {
            byte[] buffer = new byte[OutputMessage.MOST_BYTES];
            try (socket) {
                socket.setSoTimeout(LAST_WAIT_MILLIS);
                InputStream in = socket.getInputStream();
                for (long waitedNanos = 0; waitedNanos < LAST_WAIT_MILLIS * 1_000_000L; ) {
                    boolean wasGone = gone;
                    long startNanos = System.nanoTime();
                    int count = read(in, buffer);
                    waitedNanos += wasGone ? System.nanoTime() - startNanos : 0;
                    if (count < 0) {
                        break;
                    } else if (count > 0) {
                        pass(kind, buffer, count);
                        onPassed(count);
                    }
                }
            } catch (IOException reset) {
                // As at the end of the stream.
            } finally {
                onEnd();
            }
        }

        synchronized long await(long bytes) throws InterruptedException {
            while (passed < bytes && !ended) {
                wait();
            }
            return passed;
        }

        synchronized long passed() {
            return passed;
        }

        synchronized void onEnd() {
            ended = true;
            notifyAll();
        }

        private synchronized void onPassed(int count) {
            passed += count;
            notifyAll();
        }

        private int read(InputStream in, byte[] buffer) throws IOException {
            try {
                return in.read(buffer);
            } catch (SocketTimeoutException nothingYet) {
                return 0;
            }
        }
    }
}
