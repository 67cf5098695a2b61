package dev.offload.benchmarks;

import dev.offload.OffloadRuntime;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What a run with two ranks costs while it has nothing to do, and how soon it works again. */
public final class IdleBenchmark {
    private static final int WARM_UP_TASKS = 20_000;
    private static final Duration WINDOW = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private IdleBenchmark() {}

    public static void main(String[] args) throws Exception {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(2).start()) {
            LoadsTasks tasks = LoadsTasks.on(runtime);
            for (int i = 0; i < WARM_UP_TASKS; i++) {
                tasks.empty().join();
            }
            Table.printHeader();
            Table.measure("All processes of an idle run, % of a core", "%.1f", 4, 10, IdleBenchmark::percentOfACore);
            Table.measure("Round trip after 200 ms of rest, µs", "%.0f", 5, 51, () -> {
                Thread.sleep(PAUSE.toMillis());
                long start = System.nanoTime();
                tasks.empty().join();
                return (double) (System.nanoTime() - start) / 1e3;
            });
        }
    }

    private static double percentOfACore() throws InterruptedException {
        ProcessHandle supervisor = Stream.iterate(
                        ProcessHandle.current(),
                        Objects::nonNull,
                        process -> process.parent().orElse(null))
                .filter(process -> process.info().commandLine().orElse("").contains("-Doffload.home="))
                .findFirst()
                .orElseThrow();
        List<ProcessHandle> run =
                Stream.concat(Stream.of(supervisor), supervisor.descendants()).toList();
        long before = cpuNanos(run);
        Thread.sleep(WINDOW.toMillis());
        return 100.0 * (double) (cpuNanos(run) - before) / (double) WINDOW.toNanos();
    }

    private static long cpuNanos(List<ProcessHandle> processes) {
        return processes.stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToLong(Duration::toNanos)
                .sum();
    }
}
