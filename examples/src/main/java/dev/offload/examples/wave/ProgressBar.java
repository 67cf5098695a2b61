package dev.offload.examples.wave;

import java.io.PrintStream;

/** Counts finished shots: one line that is redrawn on a terminal, and a line for each quarter elsewhere. */
final class ProgressBar {
    private static final int COLUMNS = 36;
    private static final int PLAIN_LINES = 4;

    private final PrintStream out;
    private final boolean terminal;
    private final int total;
    private int done;

    private ProgressBar(PrintStream out, boolean terminal, int total) {
        this.out = out;
        this.terminal = terminal;
        this.total = total;
    }

    static ProgressBar start(PrintStream out, boolean terminal, int total) {
        ProgressBar bar = new ProgressBar(out, terminal, total);
        if (terminal) {
            bar.draw();
        }
        return bar;
    }

    void advance() {
        done++;
        if (terminal || done * PLAIN_LINES / total > (done - 1) * PLAIN_LINES / total) {
            draw();
        }
    }

    /** Leaves the cursor at the line's start, so that the runtime's line about a lost rank overwrites the bar. */
    private void draw() {
        int filled = done * COLUMNS / total;
        String end = terminal && done < total ? "\r" : "\n";
        out.print("[" + "#".repeat(filled) + ".".repeat(COLUMNS - filled) + "] " + done + "/" + total + " shots" + end);
        out.flush();
    }
}
