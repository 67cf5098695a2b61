package dev.offload.internal.testkit;

import dev.offload.internal.settings.Durations;
import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.MemoryStorage;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Program;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** The runs of one test in one mode, and the folder that holds their logs. */
final class TestHarness implements Harness {
    private final OffloadTest test;
    private final Mode mode;
    private final Path root;
    private final JournalStorage memoryStore = new MemoryStorage(Long.MAX_VALUE);
    private final List<TestRun> runs = new ArrayList<>();
    private final @Nullable Cluster cluster;

    TestHarness(OffloadTest test, Mode mode) throws IOException {
        this.test = test;
        this.mode = mode;
        root = Files.createTempDirectory("offload-test-");
        Files.createDirectory(folder());
        try {
            cluster = mode == Mode.MPI && test.nodes() > 1 ? new Cluster(test.nodes(), root.resolve("cluster")) : null;
        } catch (IOException | RuntimeException e) {
            FileUtils.deleteQuietly(root.toFile());
            throw e;
        }
    }

    @Override
    public Program program(Class<?> mainClass, String... arguments) {
        return program(mainClass, mainClass, List.of(arguments));
    }

    @Override
    public Path folder() {
        return root.resolve("files");
    }

    @Override
    public Path runFolder() {
        return root.resolve("run");
    }

    Program program(Class<?> mainClass, Class<?> userClass, List<String> arguments) {
        RunPlan plan = new RunPlan(mainClass, userClass, arguments, Durations.parse(test.timeout()), this::start);
        plan.set("ranks", test.ranks());
        if (test.nodes() > 1) {
            plan.set(
                    "hosts",
                    IntStream.rangeClosed(1, test.nodes())
                            .mapToObj(node -> "n" + node + ":" + test.ranks())
                            .collect(Collectors.joining(",")));
        }
        for (String setting : test.settings()) {
            String[] pair = setting.split("=", 2);
            plan.set(pair[0].strip(), pair.length == 2 ? pair[1].strip() : "true");
        }
        if (runs.isEmpty()) {
            Stream.of(test.faults()).forEach(plan::fault);
            Stream.of(test.expectedNotices()).forEach(plan::expectNotice);
        }
        return plan;
    }

    void verify() {
        if (runs.isEmpty() && test.faults().length > 0) {
            throw new AssertionError("the test has faults, but started no run in which they could fire");
        }
        runs.forEach(TestRun::verify);
    }

    void close(boolean passed) throws IOException {
        runs.forEach(TestRun::close);
        if (cluster != null) {
            cluster.close();
        }
        if (passed) {
            FileUtils.deleteDirectory(root.toFile());
        } else {
            runs.forEach(run ->
                    System.err.println("offload-testkit: " + mode + " failed. Plan: " + run.plan + ". Logs: " + root));
        }
    }

    private Run start(RunPlan plan) {
        Path logs = root.resolve("command-" + (runs.size() + 1));
        if (!plan.faults.isEmpty()) {
            System.out.println("offload-testkit: " + mode + ", plan: " + plan + ", logs: " + root);
        }
        try {
            TestRun run = mode == Mode.MPI
                    ? new MpiRun(plan, logs, runFolder(), cluster)
                    : new InProcessRun(plan, logs, memoryStore);
            runs.add(run);
            return run.begin();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
