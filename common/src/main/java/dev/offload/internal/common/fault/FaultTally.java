package dev.offload.internal.common.fault;

import dev.offload.internal.common.launch.LaunchFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Compares a plan with what became of it. */
public final class FaultTally {
    private FaultTally() {}

    public static long firings(LaunchFolder launch, int index) {
        return Collections.frequency(launch.read(LaunchFolder.Fact.FAULTS_FIRED), String.valueOf(index));
    }

    /** A sentence for each fault that did not fire as often as planned. */
    public static List<String> unfired(LaunchFolder launch) {
        List<String> plan = launch.read(LaunchFolder.Fact.FAULT_PLAN);
        List<String> problems = new ArrayList<>();
        for (int index = 0; index < plan.size(); index++) {
            long firings = firings(launch, index);
            if (firings < FaultSpec.parse(plan.get(index)).timesRequired()) {
                problems.add("the fault '" + plan.get(index) + "' "
                        + (firings == 0 ? "never fired" : "fired only " + firings + " times"));
            }
        }
        return problems;
    }
}
