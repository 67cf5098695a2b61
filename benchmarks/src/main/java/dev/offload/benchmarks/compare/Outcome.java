package dev.offload.benchmarks.compare;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What has been learnt of one system so far. A failure keeps the figures from before it. */
final class Outcome {
    final Contender contender;
    /** What this run is to take. A figure of any other measure was kept from an earlier run. */
    final List<Measure> wanted;

    final Map<Measure, Samples> figures = new EnumMap<>(Measure.class);
    final List<String> failures = new ArrayList<>();

    @Nullable
    String version;

    Outcome(Contender contender, List<Measure> measures) {
        this.contender = contender;
        wanted = measures.stream().filter(contender.measures()::contains).toList();
    }

    boolean concerns(Measure measure) {
        return wanted.contains(measure) || figures.containsKey(measure);
    }

    boolean isKept(Measure measure) {
        return figures.containsKey(measure) && !wanted.contains(measure);
    }

    /** What follows a figure in the table and the plot. */
    String mark(Measure measure) {
        return isKept(measure) ? " †" : "";
    }

    /** Why a measure has no figure. */
    String gap(Measure measure) {
        if (!wanted.contains(measure)) {
            return "";
        }
        if (contender.absence() != null) {
            return "absent";
        }
        return failures.isEmpty() ? "not reached" : "failed";
    }
}
