package dev.offload.internal.recovery.state;

import dev.offload.internal.recovery.resources.Demand;
import dev.offload.internal.recovery.resources.ResourceSpec;
import java.util.HashMap;
import java.util.Map;

/** The named counts that all nodes share, such as licences. */
public final class RunCounts {
    private final ResourceSpec spec;
    private final Map<String, Integer> held = new HashMap<>();

    public RunCounts(ResourceSpec spec) {
        this.spec = spec;
    }

    public boolean has(String name) {
        return spec.runCounts().containsKey(name);
    }

    public int total(String name) {
        return spec.partOf(spec.runCounts().getOrDefault(name, 0));
    }

    public int free(String name) {
        return total(name) - held.getOrDefault(name, 0);
    }

    void add(Demand demand, int times) {
        demand.counts().forEach((name, count) -> held.merge(name, times * count, Integer::sum));
    }
}
