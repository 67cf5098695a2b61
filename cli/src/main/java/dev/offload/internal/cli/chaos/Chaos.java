package dev.offload.internal.cli.chaos;

import dev.offload.OffloadException;
import dev.offload.internal.cli.chaos.Trials.Trial;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tries faults on a program, and reports the task methods whose results they change: each method once. */
final class Chaos {
    private final Trials trials;
    private final PrintStream out;
    private final Map<String, String> findings = new LinkedHashMap<>();
    /** The methods whose results differ between two runs without faults. Found out when first needed. */
    private @Nullable Set<String> erratic;

    Chaos(Trials trials, PrintStream out) {
        this.trials = trials;
        this.out = out;
    }

    /** Returns whether nothing was found. At least one fault is tried, however short the budget. */
    boolean explore(long seed, Duration budget) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + budget.toNanos();
        Trial clean = trials.run(List.of(), Durations.LONGEST);
        if (clean.status() != 0) {
            throw new OffloadException("the program ends with status " + clean.status()
                    + " even without faults. Its output is in " + clean.output());
        }
        if (clean.tasks().isEmpty()) {
            throw new OffloadException(
                    "there is nothing to compare: the program calls no task, or none after its last checkpoint");
        }
        out.println("Without faults: " + Phrases.count(clean.tasks().size(), "task") + ". Trying faults for "
                + Durations.format(budget) + " at most, with seed " + seed + ".");
        Iterator<FaultSpec> faults =
                ChaosPlan.faultsFor(clean.tasks(), clean.stores(), seed).iterator();
        int tried = 0;
        do {
            tryFault(faults.next(), clean);
            tried++;
        } while (faults.hasNext() && System.nanoTime() - deadline < 0);
        out.println("Tried " + Phrases.count(tried, "fault")
                + (faults.hasNext() ? "; a larger --budget would try more." : ": all that there are."));
        findings.values().forEach(out::println);
        if (findings.isEmpty()) {
            out.println("Every result was the same as without faults.");
        }
        return findings.isEmpty();
    }

    private void tryFault(FaultSpec fault, Trial clean) throws IOException, InterruptedException {
        Trial trial = trials.run(List.of(fault), timeLimitFor(clean));
        List<TrialTask> culprits = ResultDiff.culprits(clean.tasks(), trial.tasks());
        for (TrialTask task : culprits) {
            if (!findings.containsKey(task.method())) {
                findings.put(task.method(), describe(task, fault, clean));
            }
        }
        if (culprits.isEmpty() && trial.status() != 0) {
            findings.putIfAbsent(
                    "main",
                    (trial.hung() ? "the run does not end in time" : "main ends with status " + trial.status())
                            + ", though no result differs (see " + trial.output() + ")." + reproduction(fault));
        }
        boolean same = culprits.isEmpty() && trial.status() == 0;
        out.println("  " + fault + ": " + (same ? "same" : "DIFFERENT")
                + (trial.faultFired() ? "" : " (the fault never fired)"));
        if (same) {
            trial.discard();
        }
    }

    private String describe(TrialTask task, FaultSpec fault, Trial clean) throws IOException, InterruptedException {
        if (erratic == null) {
            erratic = ResultDiff.culprits(
                            clean.tasks(),
                            trials.run(List.of(), timeLimitFor(clean)).tasks())
                    .stream()
                    .map(TrialTask::method)
                    .collect(Collectors.toSet());
        }
        return erratic.contains(task.method())
                ? task.method() + " is not deterministic, or sees what an earlier run left: call " + task.call()
                        + " gives another result even without a fault, and so will its replay."
                        + reproduction(ChaosPlan.at(FaultPoint.DURING_TASK, task))
                : task.method() + " is not safe to replay: call " + task.call() + " gives another result after a fault."
                        + reproduction(fault);
    }

    /** Enough for a relaunch, and for all to be done again, several times over. */
    private static Duration timeLimitFor(Trial clean) {
        return clean.time().multipliedBy(5).plusSeconds(30);
    }

    private static String reproduction(FaultSpec fault) {
        return "\n  --fault " + Words.quote(fault.text());
    }
}
