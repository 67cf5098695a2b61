package dev.offload.internal.cli.progress;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Standard error, shared between a program's output and a status line. The line gives way to all output, and is drawn
 * only where that has ended a line. Safe for many threads.
 */
final class Screen {
    private static final String ERASE = "\r\033[K";

    /** A line that had wrapped could not be erased, so the terminal cuts it off instead. */
    private static final String WRAP_OFF = "\033[?7l";

    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream err;
    private String drawn = "";
    private boolean inMidLine;

    Screen(PrintStream err) {
        this.err = err;
    }

    /** Wraps a stream whose bytes show up among those of standard error. They pass unchanged. */
    PrintStream share(PrintStream target) {
        return new PrintStream(new OutputStream() {
            @Override
            public void write(int oneByte) throws IOException {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                pass(target, bytes, offset, length);
                if (target.checkError()) {
                    throw new IOException("the stream cannot be written");
                }
            }
        });
    }

    /** An empty text erases the line. */
    synchronized void draw(String text) {
        if (!inMidLine && !text.equals(drawn)) {
            err.print(text.isEmpty() ? ERASE : ERASE + WRAP_OFF + text + WRAP_ON);
            err.flush();
            drawn = text;
        }
    }

    /** For when others have written to the terminal, so that the line is no longer ours to erase. */
    synchronized void forgetLine() {
        drawn = "";
    }

    /** Returns false, and prints nothing, if that would break a line of the program's. */
    synchronized boolean offerLine(String line) {
        if (!inMidLine) {
            err.println(line);
        }
        return !inMidLine;
    }

    synchronized void printLine(String line) {
        draw("");
        err.println(inMidLine ? "\n" + line : line);
        inMidLine = false;
    }

    private synchronized void pass(PrintStream target, byte[] bytes, int offset, int length) {
        if (length > 0) {
            draw("");
            target.write(bytes, offset, length);
            target.flush();
            inMidLine = bytes[offset + length - 1] != '\n';
        }
    }
}
