package dev.offload.benchmarks.compare;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What was learnt of one system. A failure keeps the figures from before it. */
final class Outcome {
    final Contender contender;
    final Map<Measure, Samples> figures = new EnumMap<>(Measure.class);
    final List<String> failures = new ArrayList<>();

    @Nullable
    String version;

    Outcome(Contender contender) {
        this.contender = contender;
    }

    /** Why a measure has no figure. */
    String gap(Measure measure) {
        if (!contender.measures().contains(measure)) {
            return "";
        }
        return contender.absence() != null ? "absent" : "failed";
    }
}
