package dev.offload.benchmarks.compare;

import dev.offload.benchmarks.compare.Goal.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a comparison has found so far, for the three reports.
 *
 * @param lineUp every system, whether it was asked for or not
 */
record Results(Machine machine, Effort effort, List<Goal> goals, List<Outcome> lineUp) {
    /** The table's columns. */
    List<Outcome> outcomes() {
        return lineUp.stream()
                .filter(outcome -> Stream.of(Measure.values()).anyMatch(outcome::concerns))
                .toList();
    }

    /** The table's rows. */
    List<Measure> measures() {
        return Stream.of(Measure.values())
                .filter(measure -> lineUp.stream().anyMatch(outcome -> outcome.concerns(measure)))
                .toList();
    }

    List<Outcome> offload() {
        return outcomes().stream()
                .filter(outcome -> outcome.contender.role() == Contender.Role.OFFLOAD)
                .toList();
    }

    List<Verdict> verdicts() {
        return goals.stream()
                .flatMap(goal -> offload().stream().flatMap(subject -> goal.judge(subject, lineUp).stream()))
                .toList();
    }

    String caption() {
        boolean anyKept =
                lineUp.stream().anyMatch(outcome -> measures().stream().anyMatch(outcome::isKept));
        return (effort.equals(Effort.QUICK) ? "A quick trial, without a proper warm-up. " : "")
                + (effort.equals(Effort.QUICK) && goals.equals(Goal.FOR_DATA)
                        ? "The dataflows' arrays are 1/" + Dataflow.QUICK_DIVISOR + " of their size. "
                        : "")
                + "Medians, with their range. " + machine.describe() + "."
                + (anyKept ? " † From an earlier run." : "");
    }
}
