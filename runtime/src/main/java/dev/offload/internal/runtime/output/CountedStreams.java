package dev.offload.internal.runtime.output;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.Socket;
import java.nio.charset.Charset;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A rank's {@code System.out} and {@code System.err}. A task's result waits until what the task printed has been
 * written. So that comes before whatever follows from the result, and no task is in the journal whose output a
 * killed host took with it.
 */
public final class CountedStreams {
    private final Counter out = new Counter(FileDescriptor.out);
    private final Counter err = new Counter(FileDescriptor.err);
    private final IOSupplier<Socket> connector;
    private @Nullable Socket host;
    private volatile boolean written;

    /** {@code connector} reaches the rank's {@link RankOutput}. */
    public CountedStreams(IOSupplier<Socket> connector) {
        this.connector = connector;
    }

    public void install() {
        System.setOut(printerOf(out, "stdout.encoding"));
        System.setErr(printerOf(err, "stderr.encoding"));
    }

    /** For one thread at a time. Needs no deadline: if the host dies, the lifeline closes and ends the rank. */
    public void awaitWritten() {
        if (written) {
            written = false;
            try {
                host = host != null ? host : connector.get();
                host.getOutputStream().write(RankOutput.counts(out.count(), err.count()));
                DataInputStream in = new DataInputStream(host.getInputStream());
                out.onPassed(in.readLong());
                err.onPassed(in.readLong());
            } catch (IOException hostIsGone) {
                // Then it takes no result either.
            }
        }
    }

    private static PrintStream printerOf(Counter counter, String encodingProperty) {
        String encoding = Runtime.version().feature() >= 19 ? System.getProperty(encodingProperty) : null;
        Charset charset = encoding != null && Charset.isSupported(encoding)
                ? Charset.forName(encoding)
                : Charset.defaultCharset();
        return new PrintStream(new BufferedOutputStream(counter), true, charset) {
            /** The stream is the later tasks' too. */
            @Override
            public void close() {
                flush();
            }
        };
    }

    /** The count must never exceed what was written, or the rank would wait for ever. Hence the lock. */
    private final class Counter extends FilterOutputStream {
        private long count;

        Counter(FileDescriptor descriptor) {
            super(new FileOutputStream(descriptor));
        }

        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
            this.out.write(bytes, offset, length);
            count += length;
            written = true;
        }

        synchronized long count() {
            return count;
        }

        /** The host has also counted what children and native code wrote. */
        synchronized void onPassed(long bytes) {
            count = Math.max(count, bytes);
        }
    }
}
