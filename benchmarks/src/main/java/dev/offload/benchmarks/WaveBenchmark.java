package dev.offload.benchmarks;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.examples.wave.Grid;
import dev.offload.examples.wave.Survey;
import dev.offload.examples.wave.ThisProcess;
import dev.offload.examples.wave.VelocityModel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The demo's shots on two ranks, beside the same on two threads; and what it costs to kill a rank every 5 s. */
public final class WaveBenchmark {
    private static final int WORKERS = 2;
    private static final int DEMO_SHOTS = 10;
    private static final Duration BETWEEN_KILLS = Duration.ofSeconds(5);
    private static final Grid EARTH = VelocityModel.faultedLayers();
    private static final Grid EXPECTED = image(EARTH, 1);

    private final WaveBenchmarkTasks tasks;
    private final ExecutorService threads;

    private WaveBenchmark(OffloadRuntime runtime, ExecutorService threads) {
        tasks = WaveBenchmarkTasks.on(runtime);
        this.threads = threads;
    }

    public static void main(String[] args) {
        ExecutorService threads = Executors.newFixedThreadPool(WORKERS);
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(WORKERS).start()) {
            new WaveBenchmark(runtime, threads).report();
        } finally {
            threads.shutdown();
        }
    }

    @Offload
    static Grid image(Grid earth, int shot) {
        return Survey.image(earth, shot % DEMO_SHOTS + 1, DEMO_SHOTS, done -> {});
    }

    /** The first attempt writes down how long it has run, and kills its rank half-way. */
    @Offload
    static Grid imageAfterKill(Grid earth, int shot, Path note) throws IOException {
        boolean first = Files.size(note) == 0;
        long start = System.nanoTime();
        return Survey.image(earth, shot % DEMO_SHOTS + 1, DEMO_SHOTS, done -> {
            if (first && done >= 0.5) {
                try {
                    Files.writeString(note, String.valueOf(System.nanoTime() - start));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                ThisProcess.kill();
            }
        });
    }

    private void report() {
        Table.printHeader();
        Pairs calm = Pairs.measure(
                3, 31, () -> lastEnd(DEMO_SHOTS, this::onThread), () -> lastEnd(DEMO_SHOTS, this::onRank));
        calm.printBaseline(DEMO_SHOTS + " shots on a thread pool, s", "%.3f");
        calm.printSubject("The same on ranks, s", "%.3f");
        calm.printSlowdown("Slower by, %");

        int shots = (int) Math.round(DEMO_SHOTS * BETWEEN_KILLS.toSeconds() / lastEnd(DEMO_SHOTS, this::onRank));
        Pairs stormy = Pairs.measure(0, 11, () -> meanEnd(shots, this::onThread), () -> withKill(shots));
        stormy.printBaseline(shots + " shots on a thread pool, s", "%.2f");
        stormy.printSubject("The same on ranks with one kill, less the lost attempt, s", "%.2f");
        stormy.printSlowdown("Slower by, %");
    }

    private CompletableFuture<Grid> onThread(int shot) {
        return CompletableFuture.supplyAsync(() -> image(EARTH, shot), threads);
    }

    private CompletableFuture<Grid> onRank(int shot) {
        return tasks.image(EARTH, shot).toCompletableFuture();
    }

    private double withKill(int shots) {
        try {
            Path note = Files.createTempFile("offload-lost-", "");
            double seconds = meanEnd(
                    shots,
                    shot -> shot == 1 ? tasks.imageAfterKill(EARTH, shot, note).toCompletableFuture() : onRank(shot));
            double lostSeconds = (double) Long.parseLong(Files.readString(note)) / 1e9;
            Files.delete(note);
            return seconds - lostSeconds / WORKERS;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double lastEnd(int shots, IntFunction<CompletableFuture<Grid>> start) {
        return endsInSeconds(shots, start)[shots - 1];
    }

    /** Of the two workers. A kill puts them out of step, and one's wait for the other is no cost in a long run. */
    private static double meanEnd(int shots, IntFunction<CompletableFuture<Grid>> start) {
        double[] ends = endsInSeconds(shots, start);
        return (ends[shots - 1] + ends[shots - 2]) / 2;
    }

    private static double[] endsInSeconds(int shots, IntFunction<CompletableFuture<Grid>> start) {
        long startNanos = System.nanoTime();
        List<CompletableFuture<Grid>> images =
                IntStream.rangeClosed(1, shots).mapToObj(start).toList();
        List<CompletableFuture<Double>> ends = images.stream()
                .map(image -> image.thenApply(done -> (double) (System.nanoTime() - startNanos) / 1e9))
                .toList();
        if (!images.get(0).join().hasSameBitsAs(EXPECTED)) {
            throw new IllegalStateException("the first shot's image is wrong");
        }
        return ends.stream().mapToDouble(CompletableFuture::join).sorted().toArray();
    }
}
