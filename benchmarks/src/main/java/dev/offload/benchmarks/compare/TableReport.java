package dev.offload.benchmarks.compare;

import dev.offload.benchmarks.compare.Goal.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The results as Markdown. */
final class TableReport {
    /** One transport should be the default only if it leads by more than this. */
    private static final double CLEAR_LEAD = 1.25;

    private final List<String> lines = new ArrayList<>();
    private final Results results;

    private TableReport(Results results) {
        this.results = results;
    }

    static String of(Results results) {
        TableReport report = new TableReport(results);
        report.lines.add(results.caption());
        report.figures();
        report.goals();
        report.transports();
        report.notes();
        return String.join("\n", report.lines) + "\n";
    }

    private void figures() {
        header(Stream.concat(Stream.of("Measure"), results.outcomes().stream().map(each -> each.contender.title()))
                .toList());
        for (Measure measure : results.measures()) {
            List<String> cells = new ArrayList<>(List.of(measure.title));
            for (Outcome outcome : results.outcomes()) {
                Samples samples = outcome.figures.get(measure);
                cells.add(samples == null ? outcome.gap(measure) : samples.describe() + outcome.mark(measure));
            }
            row(cells);
        }
    }

    private void goals() {
        if (!results.verdicts().isEmpty()) {
            header(List.of("Measure", "Goal", "Which is", "Found", "Verdict"));
        }
        for (Verdict verdict : results.verdicts()) {
            row(List.of(
                    verdict.goal().measure().title,
                    verdict.goal().words(),
                    Samples.format(verdict.target()),
                    verdict.subject().title() + " "
                            + Samples.format(verdict.ours().median()) + ": " + Samples.format(verdict.ratio())
                            + " times " + verdict.rival().title(),
                    verdict.describe()));
        }
    }

    private void transports() {
        List<Outcome> both = results.offload();
        if (both.size() != 2 || !results.goals().equals(Goal.ON_TWO_NODES)) {
            return;
        }
        header(List.of("Measure", "Better", "By a factor of", "Over 25%"));
        for (Measure measure : results.measures()) {
            Samples first = both.get(0).figures.get(measure);
            Samples second = both.get(1).figures.get(measure);
            if (first != null && second != null) {
                double advantage = measure.advantage(first.median(), second.median());
                double lead = Math.max(advantage, 1 / advantage);
                String better = both.get(advantage >= 1 ? 0 : 1).contender.title();
                row(List.of(measure.title, better, Samples.format(lead), lead > CLEAR_LEAD ? "yes" : "no"));
            }
        }
    }

    private void notes() {
        lines.add("");
        for (Outcome outcome : results.outcomes()) {
            String start = "- " + outcome.contender.title();
            if (outcome.contender.absence() != null && !outcome.wanted.isEmpty()) {
                lines.add(start + " is absent: " + outcome.contender.absence() + ".");
            } else if (outcome.version != null) {
                lines.add(start + ": " + outcome.version);
            }
            outcome.failures.forEach(failure -> lines.add(start + " failed: " + failure + "."));
        }
    }

    private void header(List<String> cells) {
        lines.add("");
        row(cells);
        lines.add("|" + "---|".repeat(cells.size()));
    }

    private void row(List<String> cells) {
        lines.add("| " + String.join(" | ", cells) + " |");
    }
}
