package dev.offload.benchmarks.compare;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** Measures the systems one after the other. It exits 1 if one failed: a missed goal or an absent peer is no failure. */
@Command(name = "benchmarks/run", description = "Measure Offload beside its peers and bare MPI.")
public final class Comparison implements Callable<Integer> {
    private static final DateTimeFormatter FOLDER_NAME = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss");

    private final Path root;
    private final String name;

    @Option(names = "--quick", description = "Try the harness, with few rounds and hardly any warm-up.")
    private boolean quick;

    @Option(names = "--only", split = ",", paramLabel = "SYSTEM", description = "Measure only these systems.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--measures", split = ",", paramLabel = "MEASURE", description = "Take only these measures.")
    private List<String> measureKeys = new ArrayList<>();

    @Option(
            names = "--keep",
            paramLabel = "JSON",
            description = "Fill in what is not measured now from the report of an earlier run.")
    private @Nullable Path earlier;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "For the reports (default: a new one in benchmarks/target/results).")
    private Path out;

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    private Comparison(Path root, String name) {
        this.root = root;
        this.name = name;
        out = root.resolve("benchmarks/target/results")
                .resolve(LocalDateTime.now(ZoneId.systemDefault()).format(FOLDER_NAME));
    }

    /** Takes the checkout's root, {@code peers}, {@code data} or {@code nodes}, and the user's flags. */
    public static void main(String[] args) {
        System.exit(new CommandLine(new Comparison(Path.of(args[0]), args[1]))
                .execute(Arrays.copyOfRange(args, 2, args.length)));
    }

    @Override
    public Integer call() throws IOException {
        Contenders all = new Contenders(root);
        return switch (name) {
            case "nodes" -> compare(all.onTwoNodes(), Goal.ON_TWO_NODES);
            case "data" -> compare(all.forData(), Goal.FOR_DATA);
            default -> compare(all.onOneNode(), Goal.ON_ONE_NODE);
        };
    }

    private int compare(List<Contender> lineUp, List<Goal> goals) throws IOException {
        List<Contender> contenders = choose("system", lineUp, Contender::name, only);
        List<Measure> offered = contenders.stream()
                .flatMap(contender -> contender.measures().stream())
                .distinct()
                .sorted()
                .toList();
        List<Measure> measures = choose("measure", offered, Measure::key, measureKeys);
        Results results = new Results(
                Machine.here(),
                quick ? Effort.QUICK : Effort.FULL,
                goals,
                lineUp.stream()
                        .map(each -> new Outcome(each, contenders.contains(each) ? measures : List.of()))
                        .toList());
        if (earlier != null) {
            try {
                EarlierRun.fillIn(results, Files.readString(earlier));
            } catch (IOException | IllegalArgumentException e) {
                throw mistake("Cannot keep the figures of " + earlier + ": "
                        + (e instanceof IOException ? "it cannot be read (" + e + ")" : e.getMessage()));
            }
        }
        try {
            save(results);
        } catch (UncheckedIOException e) {
            throw mistake("Cannot write the reports to " + out + ": " + e.getCause());
        }
        System.err.println("Writing " + out.resolve(name) + ".md, .json and .svg after each measure");
        contenders.stream()
                .filter(each -> each.absence() != null)
                .forEach(each -> System.err.println(each.title() + " is absent: " + each.absence() + "."));

        results.outcomes().forEach(outcome -> Trial.run(root, results.effort(), outcome, () -> save(results)));
        System.out.print(TableReport.of(results));
        return results.outcomes().stream().allMatch(outcome -> outcome.failures.isEmpty()) ? 0 : 1;
    }

    private void save(Results results) {
        replace(name + ".json", JsonReport.of(results));
        replace(name + ".md", TableReport.of(results));
        replace(name + ".svg", PlotReport.of(results));
    }

    /** In one step, so that a run which is interrupted leaves whole reports. */
    private void replace(String file, String text) {
        try {
            Path draft = Files.writeString(Files.createDirectories(out).resolve(file + ".new"), text);
            Files.move(draft, out.resolve(file), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ParameterException mistake(String message) {
        return new ParameterException(new CommandLine(this), message);
    }

    /** Those that are named, in their own order, or all if none is. */
    private <T> List<T> choose(String kind, List<T> all, Function<T, String> keyOf, List<String> named) {
        List<String> keys = all.stream().map(keyOf).toList();
        for (String key : named) {
            if (keys.stream().noneMatch(key.strip()::equalsIgnoreCase)) {
                throw mistake("There is no " + kind + " '" + key + "'. Choose from: " + String.join(", ", keys));
            }
        }
        return all.stream()
                .filter(each -> named.isEmpty()
                        || named.stream().map(String::strip).anyMatch(keyOf.apply(each)::equalsIgnoreCase))
                .toList();
    }
}
