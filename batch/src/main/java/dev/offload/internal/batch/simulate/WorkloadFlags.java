package dev.offload.internal.batch.simulate;

import dev.offload.OffloadException;
import dev.offload.internal.scheduler.Machine;
import dev.offload.internal.scheduler.Speedup;
import dev.offload.internal.scheduler.swf.Malleability;
import dev.offload.internal.scheduler.swf.SwfRecord;
import dev.offload.internal.scheduler.swf.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The trace, the machine, and what to assume of the jobs. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class WorkloadFlags {
    private static final int MAX_PROCESSORS = 1_000_000_000;

    @Parameters(paramLabel = "TRACE", description = "An SWF file, plain or gzipped.")
    Path trace;

    @Option(names = "--processors", paramLabel = "N", required = true, description = "The machine's cores, in all.")
    int processors;

    @Option(
            names = "--cores-per-node",
            paramLabel = "N",
            description = "Jobs are given whole nodes of this size. Default: ${DEFAULT-VALUE}.")
    int coresPerNode = 1;

    @Option(names = "--partition", paramLabel = "NUMBER", description = "Take only the records with this in field 16.")
    @Nullable
    Long partition;

    @Option(
            names = "--first",
            paramLabel = "N",
            description = "Take only the first N records, of the partition if any.")
    int first = Integer.MAX_VALUE;

    @Option(
            names = "--arrival-scale",
            paramLabel = "FACTOR",
            description = "Multiply the submit times: 0.5 doubles the load, 0 submits all at once."
                    + " Default: ${DEFAULT-VALUE}.")
    double arrivalScale = 1;

    @Option(names = "--exact-estimates", description = "Replace each job's estimate by its run time.")
    boolean exactEstimates;

    @Option(
            names = "--malleable",
            paramLabel = "FRACTION",
            description = "The part of the jobs that can change size. Default: ${DEFAULT-VALUE}.")
    double malleable = Malleability.DEFAULTS.fraction();

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Decides which jobs those are. Default: ${DEFAULT-VALUE}.")
    long seed = Malleability.DEFAULTS.seed();

    @Option(
            names = "--sizes",
            paramLabel = "MIN,PREFERRED,MAX",
            description = "Their sizes, as multiples of the size in the trace. Default: ${DEFAULT-VALUE}.")
    String sizes =
            Malleability.DEFAULTS.min() + "," + Malleability.DEFAULTS.preferred() + "," + Malleability.DEFAULTS.max();

    @Option(
            names = "--speedup",
            paramLabel = "CURVE",
            description = "Their speed-up: linear, amdahl:SERIAL or power:EXPONENT. Default: ${DEFAULT-VALUE}.")
    String speedup = "linear";

    Machine machine() {
        if (processors < 1 || processors > MAX_PROCESSORS) {
            throw new OffloadException("--processors must be from 1 to " + MAX_PROCESSORS + ", not " + processors);
        }
        if (coresPerNode < 1 || processors % coresPerNode != 0) {
            throw new OffloadException("--processors " + processors + " is not a whole number of nodes of "
                    + coresPerNode + " cores. It counts the cores of all nodes");
        }
        return new Machine(processors, coresPerNode);
    }

    /** Without control characters, which a terminal would obey and XML cannot hold. */
    String traceName() {
        return String.valueOf(trace.getFileName()).replaceAll("\\p{Cc}", "?")
                + (partition == null ? "" : ", partition " + partition);
    }

    Workload read(Machine machine) {
        Malleability malleability = malleability();
        if (first < 1) {
            throw new OffloadException("--first must be 1 or more, not " + first);
        }
        if (!(arrivalScale >= 0 && arrivalScale <= 1000)) {
            throw new OffloadException("--arrival-scale must be from 0 to 1000, not " + arrivalScale);
        }
        Workload workload = Workload.of(select(TraceFile.read(trace)), machine, malleability, arrivalScale);
        if (workload.jobs().isEmpty()) {
            throw new OffloadException(trace + " has no job to simulate: " + TableReport.skipsOf(workload));
        }
        return workload;
    }

    private List<SwfRecord> select(List<SwfRecord> records) {
        if (records.isEmpty()) {
            throw new OffloadException(trace + " holds no records");
        }
        List<SwfRecord> selected = records.stream()
                .filter(record -> partition == null || record.partition() == partition)
                .limit(first)
                .map(record -> exactEstimates ? record.withExactEstimate() : record)
                .toList();
        if (selected.isEmpty()) {
            List<Long> present = records.stream()
                    .map(SwfRecord::partition)
                    .distinct()
                    .sorted()
                    .limit(50)
                    .toList();
            throw new OffloadException(trace + " has no record in partition " + partition + ". It has " + present);
        }
        return selected;
    }

    private Malleability malleability() {
        if (!sizes.matches("( *\\d*\\.?\\d+ *,){2} *\\d*\\.?\\d+ *")) {
            throw new OffloadException("--sizes takes three numbers like 0.25,1,4, not '" + sizes + "'");
        }
        double[] factors =
                Stream.of(sizes.split(",")).mapToDouble(Double::parseDouble).toArray();
        try {
            return new Malleability(malleable, seed, factors[0], factors[1], factors[2], Speedup.parse(speedup));
        } catch (IllegalArgumentException e) {
            throw new OffloadException(String.valueOf(e.getMessage()));
        }
    }
}
