package dev.offload.internal.runtime.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.command.FinishedCommand;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.run.logs.LogStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads one of a program's streams into the attempt's log and into a file or memory. */
final class StreamCapture {
    private static final int TAIL_BYTES = 8192;
    private static final int MESSAGE_LINES = 20;
    private static final int MESSAGE_CHARACTERS = 2000;

    /** How long a pipe may stay open and silent after its program has ended, because some other process has it. */
    private static final int SILENT_STEPS = 100;

    private static final long STEP_MILLIS = 20;

    private static final ExecutorService READERS =
            Executors.newCachedThreadPool(work -> Daemons.create("offload-command-output", work));

    private final InputStream in;
    private final LogStream stream;
    private final @Nullable OutputStream copy;
    private final CommandContext attempt;
    private final CountDownLatch ended = new CountDownLatch(1);
    private @Nullable ByteArrayOutputStream whole = new ByteArrayOutputStream(0);
    private byte[] tail = {};
    private @Nullable IOException copyFailure;
    private long chunks;
    private boolean finished;
    private boolean hasReader;

    /** Without a copy, it keeps all in memory, as far as a result can hold that. */
    StreamCapture(InputStream in, LogStream stream, @Nullable OutputStream copy, CommandContext attempt) {
        this.stream = stream;
        this.copy = copy;
        this.attempt = attempt;
        this.in = in;
    }

    /** For a program that has not ended at once, and so may fill its pipe. */
    void startReading() {
        hasReader = true;
        READERS.execute(this::read);
    }

    /** For when the program has ended. */
    void finish() throws IOException, InterruptedException {
        if (!hasReader) {
            try (in) {
                byte[] all = in.readNBytes(in.available());
                var unused = all.length > 0 && take(all, all.length);
            }
            return;
        }
        // In short steps, so that a pause of this whole process does not pass for silence.
        for (int silentSteps = 0; silentSteps < SILENT_STEPS; ) {
            long seen = chunks();
            if (ended.await(STEP_MILLIS, TimeUnit.MILLISECONDS)) {
                break;
            }
            silentSteps = seen == chunks() ? silentSteps + 1 : 0;
        }
        synchronized (this) {
            finished = true;
        }
    }

    synchronized void requireCopied() throws IOException {
        if (copyFailure != null) {
            throw copyFailure;
        }
    }

    /** Null if it was too long. */
    synchronized byte @Nullable [] whole() {
        return whole == null ? null : whole.toByteArray();
    }

    synchronized String tail() {
        return new String(tail, UTF_8);
    }

    String lastLines() {
        // Open MPI draws lines of dashes around its reports.
        List<String> lines =
                tail().lines().filter(line -> !line.matches("[-=\\s]*")).toList();
        String text = String.join("\n", lines.subList(Math.max(0, lines.size() - MESSAGE_LINES), lines.size()));
        return text.length() <= MESSAGE_CHARACTERS ? text : "…" + text.substring(text.length() - MESSAGE_CHARACTERS);
    }

    private synchronized long chunks() {
        return chunks;
    }

    private void read() {
        try (in) {
            byte[] buffer = new byte[TAIL_BYTES];
            for (int count = in.read(buffer); count >= 0 && take(buffer, count); count = in.read(buffer)) {
                buffer = count == TAIL_BYTES ? new byte[8 * TAIL_BYTES] : buffer;
            }
        } catch (IOException closed) {
            // As at the end of the stream.
        } finally {
            ended.countDown();
        }
    }

    private synchronized boolean take(byte[] bytes, int count) {
        if (finished) {
            return false;
        }
        chunks++;
        attempt.log(stream, bytes, count);
        int fresh = Math.min(count, TAIL_BYTES);
        int kept = Math.min(tail.length, TAIL_BYTES - fresh);
        tail = ByteBuffer.allocate(kept + fresh)
                .put(tail, tail.length - kept, kept)
                .put(bytes, count - fresh, fresh)
                .array();
        if (copy != null) {
            try {
                copy.write(bytes, 0, count);
            } catch (IOException e) {
                copyFailure = e;
            }
        } else if (whole != null && whole.size() + count <= FinishedCommand.MOST_STDOUT_BYTES) {
            whole.write(bytes, 0, count);
        } else {
            whole = null;
        }
        return true;
    }
}
