package dev.offload.benchmarks.compare;

import dev.offload.benchmarks.compare.Goal.Verdict;
import java.util.List;

/** All that a comparison found, for the three reports. */
record Results(Machine machine, Effort effort, List<Measure> measures, List<Outcome> outcomes, List<Verdict> verdicts) {
    List<Outcome> offload() {
        return outcomes.stream()
                .filter(outcome -> outcome.contender.role() == Contender.Role.OFFLOAD)
                .toList();
    }

    String caption() {
        return (effort.equals(Effort.QUICK) ? "A quick trial, without a proper warm-up. " : "")
                + "Medians, with their range. " + machine.describe() + ".";
    }
}
