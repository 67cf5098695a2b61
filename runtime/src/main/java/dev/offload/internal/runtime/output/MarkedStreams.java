package dev.offload.internal.runtime.output;

import dev.offload.internal.run.logs.LogOwner;
import dev.offload.internal.run.logs.LogStream;
import dev.offload.internal.runtime.output.OutputMarks.Kind;
import dev.offload.internal.runtime.protocol.TaskHeader;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's {@code System.out} and {@code System.err}, with {@link OutputMarks} between its attempts. A task's result waits until
 * what the task printed has been written. So that comes before whatever follows from the result, and no task is in the journal
 * whose output a killed host took with it.
 */
public final class MarkedStreams implements AttemptOutput {
    private final OutputMarks marks;
    private final IOSupplier<Socket> connector;
    private final Marker out;
    private final Marker err;
    private @Nullable Socket host;

    /** Set without a fence, which every short task would pay for twice. */
    private final AtomicReference<@Nullable TaskHeader> running = new AtomicReference<>();

    private volatile boolean commandHasWritten;

    /** {@code connector} reaches the rank's {@link RankOutput}. */
    public MarkedStreams(OutputMarks marks, IOSupplier<Socket> connector) throws IOException {
        this.marks = marks;
        this.connector = connector;
        out = new Marker(FileDescriptor.out, 1);
        err = new Marker(FileDescriptor.err, 2);
    }

    public void install() {
        System.setOut(printerOf(out, "stdout.encoding"));
        System.setErr(printerOf(err, "stderr.encoding"));
    }

    @Override
    public void onBegin(TaskHeader task, boolean atOnce) {
        running.setRelease(task);
        out.onBegin(task, atOnce);
        err.onBegin(task, atOnce);
    }

    @Override
    public void onEnd(TaskHeader task, boolean claims, boolean awaits) {
        running.setRelease(null);
        out.onEnd(task, claims, awaits);
        err.onEnd(task, claims, awaits);
        if (commandHasWritten) {
            commandHasWritten = false;
            ask(new byte[] {RankOutput.END_OF_COMMAND});
        }
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
    public void logOfCommand(TaskHeader task, LogStream stream, byte[] bytes, int length) {
        commandHasWritten = true;
        LogOwner owner = AttemptOutput.ownerOf(task);
        ByteBuffer message =
                ByteBuffer.allocate(2 + Long.BYTES + 2 * Integer.BYTES + length).put(RankOutput.OF_COMMAND);
        send(message.put((byte) stream.ordinal())
                .putLong(owner.task())
                .putInt(owner.number())
                .putInt(length)
                .put(bytes, 0, length)
                .array());
    }

    /** Needs no deadline: if the host dies, the lifeline closes and ends the rank. */
    @Override
    public void awaitWritten() {
        if (out.unconfirmed || err.unconfirmed) {
            ask(ByteBuffer.allocate(1 + 2 * Long.BYTES)
                    .put(RankOutput.AWAIT_MARKS)
                    .putLong(out.markEnd())
                    .putLong(err.markEnd())
                    .array());
        }
    }

    private synchronized void ask(byte[] message) {
        send(message);
        try {
            var unused = host == null ? 0 : host.getInputStream().read();
        } catch (IOException hostIsGone) {
            // Then it takes no result either.
        }
    }

    private synchronized void send(byte[] message) {
        try {
            host = host != null ? host : connector.get();
            host.getOutputStream().write(message);
        } catch (IOException hostIsGone) {
            // As above.
        }
    }

    private static PrintStream printerOf(Marker marker, String encodingProperty) {
        String encoding = Runtime.version().feature() >= 19 ? System.getProperty(encodingProperty) : null;
        Charset charset = encoding != null && Charset.isSupported(encoding)
                ? Charset.forName(encoding)
                : Charset.defaultCharset();
        return new PrintStream(new BufferedOutputStream(marker), true, charset) {
            /** The stream is the later tasks' too. */
            @Override
            public void close() {
                flush();
            }
        };
    }

    private final class Marker extends FilterOutputStream {
        /** The same pipe, opened again: native code may put a file of its own in the descriptor's place. */
        private final OutputStream pipe;

        /** The attempt that the last mark has named, or 0. */
        private volatile long owner;

        private volatile boolean unconfirmed;
        private boolean endsInMark = true;
        private long count;

        Marker(FileDescriptor descriptor, int number) throws IOException {
            super(new FileOutputStream(descriptor));
            pipe = new FileOutputStream("/proc/self/fd/" + number, true);
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            TaskHeader task = running.get();
            if (task != null && owner != task.attempt()) {
                mark(Kind.CLAIM, task);
            }
            this.out.write(bytes, offset, length);
            endsInMark = false;
            unconfirmed = true;
        }

        void onBegin(TaskHeader task, boolean atOnce) {
            if ((atOnce || owner != 0) && owner != task.attempt()) {
                mark(Kind.BEGIN, task);
            }
        }

        void onEnd(TaskHeader task, boolean claims, boolean awaits) {
            if (claims && owner != task.attempt()) {
                mark(Kind.CLAIM, task);
            }
            if (owner != 0) {
                mark(Kind.BEGIN, null);
                unconfirmed = unconfirmed || awaits;
            }
        }

        /** Returns how many marks the host has seen once it has all that is written so far. */
        synchronized long markEnd() {
            unconfirmed = false;
            if (!endsInMark) {
                put(Kind.SYNC, LogOwner.NOBODY);
            }
            return count;
        }

        private synchronized void mark(Kind kind, @Nullable TaskHeader task) {
            owner = task == null ? 0 : task.attempt();
            put(kind, task == null ? LogOwner.NOBODY : AttemptOutput.ownerOf(task));
        }

        /** The count must never exceed what was written, or the rank would wait for ever. */
        private void put(Kind kind, LogOwner named) {
            try {
                pipe.write(marks.encode(kind, named));
                count++;
                endsInMark = true;
            } catch (IOException hostIsGone) {
                // The lifeline ends this rank.
            }
        }
    }
}
