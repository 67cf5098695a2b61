package dev.offload.benchmarks.compare;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column of the table.
 *
 * @param command starts its submitter
 * @param warmUpSeconds of empty tasks, before anything but its launch is measured
 * @param absence why it cannot run here, if so
 */
record Contender(
        String name,
        String title,
        Role role,
        List<String> command,
        int warmUpSeconds,
        Set<Measure> measures,
        @Nullable String absence) {
    enum Role {
        OFFLOAD,
        JVM_PEER,
        PYTHON_PEER,
        FLOOR
    }
}
