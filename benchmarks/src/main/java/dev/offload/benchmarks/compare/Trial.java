package dev.offload.benchmarks.compare;

import dev.offload.benchmarks.loops.Loops;
import dev.offload.benchmarks.loops.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;

/** Takes one system through the measures. Warm-up, rounds and the METG search are here, so all get the same. */
final class Trial {
    private static final double WARM_UP_SECONDS = 2;
    private static final double KILLING_SECONDS = 10;
    /** Twice the window, so that it is full for most of a round. */
    private static final long LEAST_FLOOD = 2048;

    private static final int DISK_ROUNDS = 4;
    private static final double FIRST_TASK_MICROS = 4096;
    private static final long LEAST_GRAPH_STEPS = 16;

    private final Path root;
    private final Effort effort;
    private final Outcome outcome;
    private final Runnable onChange;

    private Trial(Path root, Effort effort, Outcome outcome, Runnable onChange) {
        this.root = root;
        this.effort = effort;
        this.outcome = outcome;
        this.onChange = onChange;
    }

    /** Fills the outcome in. {@code onChange} runs after each figure or failure, while nothing is being timed. */
    static void run(Path root, Effort effort, Outcome outcome, Runnable onChange) {
        if (outcome.contender.absence() == null && !outcome.wanted.isEmpty()) {
            Trial trial = new Trial(root, effort, outcome, onChange);
            try {
                List<Measure> shared = outcome.wanted.stream()
                        .filter(each -> each != Measure.DISK)
                        .toList();
                if (!shared.isEmpty()) {
                    trial.take(shared);
                }
                if (outcome.wanted.contains(Measure.DISK)) {
                    trial.takeDisk();
                }
            } catch (Submitter.Failure | IOException e) {
                trial.fail(String.valueOf(e.getMessage()));
            }
        }
    }

    private void take(List<Measure> measures) throws IOException {
        List<Double> launches = new ArrayList<>();
        // The first launch fills the caches. The last stays for the other measures.
        int earlier = measures.contains(Measure.LAUNCH) ? effort.slowWarmUps() + effort.slowRounds() - 1 : 0;
        for (int i = 0; i < earlier; i++) {
            try (Submitter submitter = new Submitter(root, outcome.contender.command())) {
                submitter.awaitFirstResult();
                launches.add(submitter.ageSeconds());
            }
        }
        try (Submitter submitter = new Submitter(root, outcome.contender.command())) {
            outcome.version = submitter.awaitFirstResult();
            launches.add(submitter.ageSeconds());
            if (measures.contains(Measure.LAUNCH)) {
                record(Measure.LAUNCH, launches.subList(effort.slowWarmUps(), launches.size()));
            }
            List<Measure> warm =
                    measures.stream().filter(each -> each != Measure.LAUNCH).toList();
            if (!warm.isEmpty()) {
                submitter.nanos("workers", 0, 0);
                if (outcome.contender.warmUpSeconds() > 0) {
                    warmUp(submitter, "flood", LEAST_FLOOD, outcome.contender.warmUpSeconds());
                }
                warm.forEach(measure -> record(measure, sample(submitter, measure)));
            }
        }
    }

    /** In a launch of its own, because the other measures do as many rounds as a system has time for. */
    private void takeDisk() throws IOException {
        try (Submitter submitter = new Submitter(root, outcome.contender.command())) {
            outcome.version = submitter.awaitFirstResult();
            submitter.nanos("workers", 0, 0);
            for (int i = 0; i < DISK_ROUNDS; i++) {
                for (Dataflow flow : Dataflow.values()) {
                    flow.seconds(submitter, effort);
                }
            }
            record(Measure.DISK, List.of(submitter.diskBytes() / 1e6));
        }
    }

    private List<Double> sample(Submitter submitter, Measure measure) {
        return switch (measure) {
            case THROUGHPUT -> rounds(submitter, "flood", LEAST_FLOOD, nanos -> 1e9 / nanos);
            case ROUND_TRIP -> rounds(submitter, "trips", 10, nanos -> nanos / 1e3);
            case CHAIN -> rounds(submitter, Dataflow.CHAIN);
            case SHUFFLE -> rounds(submitter, Dataflow.SHUFFLE);
            case BROADCAST -> rounds(submitter, Dataflow.BROADCAST);
            case ARGUMENT -> rounds(submitter, "arguments", 4, nanos -> Loops.LARGE_BYTES / nanos);
            case METG_INDEPENDENT -> metg(submitter, "independent");
            case METG_STENCIL -> metg(submitter, "stencil");
            case KILL -> kills(submitter);
            case LAUNCH, DISK -> throw new IllegalArgumentException(measure.key() + " needs a launch of its own");
        };
    }

    /** {@code figure} takes the nanoseconds of one task. */
    private List<Double> rounds(Submitter submitter, String loop, long leastCount, DoubleUnaryOperator figure) {
        long count = warmUp(submitter, loop, leastCount, WARM_UP_SECONDS);
        return DoubleStream.generate(() -> submitter.nanos(loop, count, 0) / (double) count)
                .limit(effort.rounds())
                .map(figure)
                .boxed()
                .toList();
    }

    private List<Double> rounds(Submitter submitter, Dataflow flow) {
        return DoubleStream.generate(() -> flow.seconds(submitter, effort))
                .limit(effort.dataflowWarmUps() + effort.rounds())
                .boxed()
                .toList()
                .subList(effort.dataflowWarmUps(), effort.dataflowWarmUps() + effort.rounds());
    }

    /** A system that replaces its workers quickly gets more kills, because their times scatter widely. */
    private List<Double> kills(Submitter submitter) {
        double end = submitter.ageSeconds() + KILLING_SECONDS * effort.warmUpShare();
        List<Double> millis = new ArrayList<>();
        while (millis.size() < effort.slowWarmUps() + effort.slowRounds() || submitter.ageSeconds() < end) {
            millis.add(submitter.nanos("kill", 0, 0) / 1e6);
        }
        return millis.subList(effort.slowWarmUps(), millis.size());
    }

    /** Returns the count of tasks that fills a round. */
    private long warmUp(Submitter submitter, String loop, long leastCount, double seconds) {
        double end = submitter.ageSeconds() + seconds * effort.warmUpShare();
        long count = leastCount;
        do {
            double tasksPerNano = (double) count / submitter.nanos(loop, count, 0);
            count = Math.max(leastCount, (long) (effort.roundSeconds() * 1e9 * tasksPerNano));
        } while (submitter.ageSeconds() < end);
        return count;
    }

    /** The first search comes down from large tasks, and is the warm-up. Each other starts where the last ended. */
    private List<Double> metg(Submitter submitter, String graph) {
        double iterationsPerMicro = calibrate(submitter);
        DoubleUnaryOperator granularityOf = micros -> {
            // A round's length at an efficiency of a third.
            long steps = Math.max(LEAST_GRAPH_STEPS, (long) (effort.roundSeconds() * 1e6 / (3 * micros)));
            long iterations = Math.max(1, Math.round(micros * iterationsPerMicro));
            return submitter.nanos(graph, steps * Subject.WORKERS, iterations) / 1e3 / (double) steps;
        };
        List<Double> found = new ArrayList<>();
        double firstMicros = FIRST_TASK_MICROS;
        for (int i = 0; i <= effort.rounds(); i++) {
            OptionalDouble metg = Metg.search(firstMicros, granularityOf);
            if (metg.isEmpty()) {
                fail("in the graph '" + graph + "', efficiency did not cross 50% with tasks of up to "
                        + Samples.format(Metg.MOST_MICROS / 1e3) + " ms");
                return List.of();
            }
            found.add(metg.getAsDouble());
            // A task computes for half of METG, which is then midway between this probe and the next.
            firstMicros = metg.getAsDouble() / Math.sqrt(2);
        }
        return found.subList(1, found.size());
    }

    /** The peak rate of the system's own compute loop, in iterations a microsecond on each of two busy cores. */
    private double calibrate(Submitter submitter) {
        long iterations = 1024;
        while (submitter.nanos("bare", 0, iterations) < 50e6) {
            iterations *= 2;
        }
        double peak = 0;
        for (int i = 0; i < effort.rounds(); i++) {
            peak = Math.max(peak, (double) iterations * 1e3 / submitter.nanos("bare", 0, iterations));
        }
        return peak;
    }

    private void record(Measure measure, List<Double> values) {
        if (!values.isEmpty()) {
            Samples samples = new Samples(List.copyOf(values));
            outcome.figures.put(measure, samples);
            System.err.println(outcome.contender.title() + ": " + measure.title + ": " + samples.describe());
            onChange.run();
        }
    }

    /** The first line is the cause, and the rest the system's last output. */
    private void fail(String message) {
        outcome.failures.add(message.lines().findFirst().orElse(message));
        System.err.println(outcome.contender.title() + " failed: " + message);
        onChange.run();
    }
}
