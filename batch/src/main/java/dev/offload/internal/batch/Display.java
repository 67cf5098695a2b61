package dev.offload.internal.batch;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Shows a batch as it runs: on a terminal as a table that is drawn over, and elsewhere as a line for each step. */
final class Display implements Batch.Listener {
    /** A table that scrolls or wraps cannot be drawn over, so it fits 24 lines of 80. */
    private static final int MOST_ROWS = 18;

    private static final String ROW = "%-20.20s  %-8s  %5s  %8s  %8s  %-20.20s";

    private final PrintWriter out;
    private final boolean terminal;
    private double nowSeconds;
    private int drawnLines;

    Display(PrintWriter out, boolean terminal) {
        this.out = out;
        this.terminal = terminal;
    }

    void setTime(double seconds) {
        nowSeconds = seconds;
    }

    @Override
    public void onStep(String text) {
        if (!terminal) {
            onTrouble(text);
        }
    }

    @Override
    public void onTrouble(String text) {
        erase();
        out.printf(Locale.ROOT, "%7.1f s  %s%n", nowSeconds, text);
        out.flush();
    }

    void draw(List<BatchJob> jobs, int slots) {
        if (!terminal) {
            return;
        }
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%.0f s: %d of %d jobs have ended, and %d of %d slots are in use",
                nowSeconds,
                jobs.stream().filter(job -> job.record.status.isPresent()).count(),
                jobs.size(),
                jobs.stream().mapToInt(job -> job.held.count()).sum(),
                slots));
        lines.add(String.format(ROW, "Job", "State", "Slots", "Wait, s", "Run, s", "Nodes"));
        Comparator<BatchJob> urgency =
                Comparator.comparingInt(job -> job.isRunning() ? 0 : job.record.status.isEmpty() ? 1 : 2);
        (jobs.size() > MOST_ROWS ? jobs.stream().sorted(urgency).limit(MOST_ROWS) : jobs.stream())
                .forEach(job -> lines.add(rowOf(job)));
        if (jobs.size() > MOST_ROWS) {
            lines.add("and " + (jobs.size() - MOST_ROWS) + " more");
        }
        erase();
        lines.forEach(line -> out.print(line.stripTrailing() + "\n"));
        out.flush();
        drawnLines = lines.size();
    }

    void erase() {
        if (drawnLines > 0) {
            out.print("\033[" + drawnLines + "F\033[J");
            drawnLines = 0;
        }
    }

    private static String rowOf(BatchJob job) {
        return String.format(
                ROW,
                job.spec.name(),
                job.state(),
                job.isRunning() ? job.held.count() : "",
                (long) job.record.waitSeconds,
                (long) job.record.runSeconds,
                job.held);
    }
}
