package dev.offload.internal.cli.inspect;

import com.google.gson.stream.JsonWriter;
import dev.offload.internal.cli.text.Escapes;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** A command's output, in which no text of a user's can steer the terminal. */
final class Lines implements AutoCloseable {
    interface JsonValue {
        void writeTo(JsonWriter json) throws IOException;
    }

    private static final int BATCH_CHARACTERS = 1 << 15;

    private final PrintWriter out;
    private final StringBuilder batch = new StringBuilder();
    private boolean unread;

    Lines(PrintWriter out) {
        this.out = out;
    }

    void add(String line) {
        batch.append(Escapes.printable(line));
        endLine();
    }

    /** In ASCII, so that it is the same in any locale. */
    void addJson(JsonValue value) {
        StringWriter text = new StringWriter();
        try {
            value.writeTo(new JsonWriter(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        for (char c : text.toString().toCharArray()) {
            if (c > '~') {
                batch.append(Escapes.escape(c));
            } else {
                batch.append(c);
            }
        }
        endLine();
    }

    /** Whether the reader has gone, as {@code head} does. */
    boolean isUnread() {
        return unread;
    }

    @Override
    public void close() {
        flush();
    }

    private void endLine() {
        if (batch.append('\n').length() >= BATCH_CHARACTERS) {
            flush();
        }
    }

    private void flush() {
        out.append(batch);
        batch.setLength(0);
        // System.out keeps its errors from the writer that wraps it.
        unread = out.checkError() || System.out.checkError();
    }
}
