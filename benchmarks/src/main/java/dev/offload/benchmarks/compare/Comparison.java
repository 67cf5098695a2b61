package dev.offload.benchmarks.compare;

import dev.offload.benchmarks.compare.Goal.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures the systems one after the other. It exits 1 if one failed: a missed goal or an absent peer is no failure. */
@Command(name = "benchmarks/run", description = "Measure Offload beside its peers and bare MPI.")
public final class Comparison implements Callable<Integer> {
    @Parameters(hidden = true)
    private String name = "peers";

    @Option(names = "--quick", description = "Try the harness, with few rounds and hardly any warm-up.")
    private boolean quick;

    @Option(names = "--only", split = ",", paramLabel = "SYSTEM", description = "Measure only these systems.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--measures", split = ",", paramLabel = "MEASURE", description = "Take only these measures.")
    private List<String> measureKeys = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FOLDER", description = "For the reports (default: ${DEFAULT-VALUE}).")
    private Path out = Path.of("benchmarks/target/results");

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    private Comparison() {}

    /** The working folder must be the checkout's root. */
    public static void main(String[] args) {
        System.exit(new CommandLine(new Comparison()).execute(args));
    }

    @Override
    public Integer call() throws IOException {
        Path root = Path.of("").toAbsolutePath();
        boolean twoNodes = name.equals("nodes");
        List<Contender> lineUp = twoNodes ? new Contenders(root).onTwoNodes() : new Contenders(root).onOneNode();
        List<Contender> contenders = choose("system", lineUp, Contender::name, only);
        List<Measure> offered = contenders.stream()
                .flatMap(contender -> contender.measures().stream())
                .distinct()
                .sorted()
                .toList();
        List<Measure> measures = choose("measure", offered, Measure::key, measureKeys);
        Effort effort = quick ? Effort.QUICK : Effort.FULL;
        Files.createDirectories(out);

        Machine machine = Machine.here();
        List<Outcome> outcomes = contenders.stream()
                .map(contender -> Trial.run(root, effort, contender, measures))
                .toList();
        List<Verdict> verdicts = (twoNodes ? Goal.ON_TWO_NODES : Goal.ON_ONE_NODE)
                .stream()
                        .flatMap(goal -> outcomes.stream()
                                .filter(outcome -> outcome.contender.role() == Contender.Role.OFFLOAD)
                                .flatMap(subject -> goal.judge(subject, outcomes, lineUp).stream()))
                        .toList();
        report(new Results(machine, effort, measures, outcomes, verdicts));
        return outcomes.stream().allMatch(outcome -> outcome.failures.isEmpty()) ? 0 : 1;
    }

    private void report(Results results) throws IOException {
        String table = TableReport.of(results);
        System.out.print(table);
        Files.writeString(out.resolve(name + ".md"), table);
        Files.writeString(out.resolve(name + ".json"), JsonReport.of(results));
        Files.writeString(out.resolve(name + ".svg"), PlotReport.of(results));
        System.err.println("Wrote " + out.resolve(name) + ".md, .json and .svg");
    }

    /** Those that are named, in their own order, or all if none is. */
    private <T> List<T> choose(String kind, List<T> all, Function<T, String> keyOf, List<String> named) {
        List<String> keys = all.stream().map(keyOf).toList();
        for (String key : named) {
            if (keys.stream().noneMatch(key.strip()::equalsIgnoreCase)) {
                throw new CommandLine.ParameterException(
                        new CommandLine(this),
                        "There is no " + kind + " '" + key + "'. Choose from: " + String.join(", ", keys));
            }
        }
        return all.stream()
                .filter(each -> named.isEmpty()
                        || named.stream().map(String::strip).anyMatch(keyOf.apply(each)::equalsIgnoreCase))
                .toList();
    }
}
