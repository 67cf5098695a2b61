package dev.offload.internal.runtime.output;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.CrashReport;
import dev.offload.internal.common.launch.OutputMessage;
import dev.offload.internal.common.launch.OutputMessage.Kind;
import dev.offload.internal.run.logs.LogOwner;
import dev.offload.internal.run.logs.LogStream;
import dev.offload.internal.run.logs.RankLog;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Logs and passes on what one rank and its children write, which its keeper sends. It has threads of its own, so that a slow
 * reader holds back the rank and not the host's loop, which alone calls the public methods.
 */
public final class RankOutput {
    // The kinds of message from the rank's JVM. All but the last are answered with one byte.
    static final byte AWAIT_MARKS = 1;
    static final byte END_OF_COMMAND = 2;
    static final byte OF_COMMAND = 3;

    /** For how long in all the rest is awaited once the rank is gone: a stray child, or a cut link, sends no end. */
    private static final int LAST_WAIT_MILLIS = 1000;

    private static final AtomicLong NUMBERS = new AtomicLong();

    private final long number = NUMBERS.incrementAndGet();
    private final Stream out = new Stream(Kind.OUT, LogStream.OUT);
    private final Stream err = new Stream(Kind.ERR, LogStream.ERR);
    private final List<CompletableFuture<?>> copies = new ArrayList<>();
    private final CrashReport crash = new CrashReport();

    private final OutputMarks marks;
    private final RankLog log;
    private volatile boolean gone;

    public RankOutput(OutputMarks marks, RankLog log) {
        this.marks = marks;
        this.log = log;
    }

    public void copyOut(Socket socket) {
        start(out, socket);
    }

    public void copyErr(Socket socket) {
        start(err, socket);
    }

    /** Serves the rank's {@link MarkedStreams}. */
    public void answer(Socket socket) {
        copies.add(CompletableFuture.runAsync(
                () -> {
                    try (socket) {
                        socket.setSoTimeout(LAST_WAIT_MILLIS);
                        socket.setTcpNoDelay(true);
                        DataInputStream in =
                                new DataInputStream(new BufferedInputStream(new UntilGone(socket.getInputStream())));
                        while (true) {
                            serve(in, socket.getOutputStream());
                        }
                    } catch (IOException | InterruptedException rankIsGone) {
                        // Nobody waits any more.
                    }
                },
                work -> Daemons.start("offload-rank-output", work)));
    }

    /** Completes once the log has all that a rank which has ended wrote. */
    public CompletableFuture<Void> drain() {
        gone = true;
        return CompletableFuture.allOf(copies.toArray(CompletableFuture[]::new));
    }

    /**
     * The rank is gone, or is being killed. The future completes once all is passed on.
     *
     * @param orderly whether it left by itself, so that an unfinished line is not one that a replay writes again
     */
    public CompletableFuture<Void> close(boolean orderly) {
        return drain().thenRunAsync(() -> end(orderly), work -> Daemons.start("offload-rank-output", work));
    }

    @SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
    private void serve(DataInputStream in, OutputStream answers) throws IOException, InterruptedException {
        byte kind = in.readByte();
        if (kind == OF_COMMAND) {
            LogStream stream = LogStream.values()[in.readByte()];
            LogOwner owner = new LogOwner(in.readLong(), in.readInt());
            byte[] bytes = in.readNBytes(in.readInt());
            log.writeOfCommand(stream, owner, bytes, bytes.length);
            return;
        }
        if (kind == END_OF_COMMAND) {
            log.endCommand();
        } else {
            out.await(in.readLong());
            err.await(in.readLong());
            releaseHeld(false);
            OutputRoute.send(new OutputMessage(Kind.SETTLE, number));
        }
        answers.write(0);
    }

    private void start(Stream stream, Socket socket) {
        copies.add(CompletableFuture.runAsync(
                () -> stream.copy(socket), work -> Daemons.start("offload-rank-output", work)));
    }

    private void end(boolean orderly) {
        log.close();
        releaseHeld(!orderly);
        if (out.hasPassed || err.hasPassed) {
            if (orderly) {
                OutputRoute.send(new OutputMessage(Kind.SETTLE, number));
            }
            OutputRoute.send(new OutputMessage(Kind.END, number));
        }
    }

    private void pass(Kind kind, byte[] bytes) {
        if (kind == Kind.ERR) {
            send(kind, bytes);
            return;
        }
        synchronized (crash) {
            send(kind, crash.filter(bytes, bytes.length));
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

    /** A socket's input, which ends when the rank is gone and it has been waited for long enough. */
    private final class UntilGone extends FilterInputStream {
        private long waitedNanos;

        UntilGone(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int from, int length) throws IOException {
            while (waitedNanos < LAST_WAIT_MILLIS * 1_000_000L) {
                boolean wasGone = gone;
                long startNanos = System.nanoTime();
                try {
                    return in.read(buffer, from, length);
                } catch (SocketTimeoutException nothingYet) {
                    // The rank may be gone by now.
                } finally {
                    waitedNanos += wasGone ? System.nanoTime() - startNanos : 0;
                }
            }
            return -1;
        }
    }

    private final class Stream implements OutputMarks.Receiver {
        private final Kind kind;
        private final LogStream logged;
        private volatile boolean hasPassed;
        private long marksSeen;
        private boolean ended;

        Stream(Kind kind, LogStream logged) {
            this.kind = kind;
            this.logged = logged;
        }

        void copy(Socket socket) {
            byte[] buffer = new byte[OutputMessage.MOST_BYTES];
            int held = 0;
            try (socket) {
                socket.setSoTimeout(LAST_WAIT_MILLIS);
                InputStream in = new UntilGone(socket.getInputStream());
                for (int count; (count = in.read(buffer, held, buffer.length - held)) >= 0; ) {
                    int taken = marks.scan(buffer, held + count, this);
                    held += count - taken;
                    System.arraycopy(buffer, taken, buffer, 0, held);
                }
            } catch (IOException reset) {
                // As at the end of the stream.
            } finally {
                if (held > 0) {
                    onBytes(buffer, 0, held);
                }
                onEnd();
            }
        }

        @Override
        public void onBytes(byte[] bytes, int from, int length) {
            hasPassed = true;
            log.write(logged, bytes, from, length);
            pass(kind, Arrays.copyOfRange(bytes, from, from + length));
        }

        @Override
        public void onMark(OutputMarks.Kind mark, LogOwner owner) {
            if (mark == OutputMarks.Kind.BEGIN) {
                log.begin(logged, owner);
            } else if (mark == OutputMarks.Kind.CLAIM) {
                log.claim(logged, owner);
            }
            synchronized (this) {
                marksSeen++;
                notifyAll();
            }
        }

        synchronized void await(long count) throws InterruptedException {
            while (marksSeen < count && !ended) {
                wait(LAST_WAIT_MILLIS);
                // Its keeper may have died before it connected.
                ended |= gone && marksSeen == 0;
            }
        }

        private synchronized void onEnd() {
            ended = true;
            notifyAll();
        }
    }
}
