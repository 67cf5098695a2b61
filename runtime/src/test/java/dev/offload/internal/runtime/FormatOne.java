package dev.offload.internal.runtime;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskFailedException;
import dev.offload.TaskOptions;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.runtime.client.HostRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;

/**
 * The program that made {@code format-1-journal.zip}, with the records of plain tasks. The journal's keys rest on the names
 * and arguments here, so they must stay as they are, and the zip must never be made again.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
final class FormatOne {
    static final int BLOB_VALUES = 10_000;

    record Shot(int number, String line, List<Double> offsets) {}

    /** Not an argument, so that it can differ between the run that made the journal and those that resume it. */
    private static final AtomicReference<Path> report = new AtomicReference<>();

    private FormatOne() {}

    @Offload
    static Shot shot(int number, Map<String, Double> offsets) {
        Probe.note("shot");
        return new Shot(number, "north", offsets.values().stream().sorted().toList());
    }

    @Offload(version = 2)
    static double[] image(List<Shot> shots, double velocity) {
        Probe.note("image");
        double[] image = new double[BLOB_VALUES];
        Arrays.fill(image, shots.size() * velocity);
        return image;
    }

    @Offload(retries = 1)
    static void fail() throws IOException {
        Probe.note("fail");
        throw new IOException("no such trace");
    }

    @Offload(keepResult = false)
    static int unkept() {
        Probe.note("unkept");
        return 7;
    }

    @Offload
    static void writeReport(TaskContext context) throws IOException {
        Probe.note("writeReport");
        Files.writeString(context.outputFile(report.getAndSet(null)), "done");
    }

    @Offload
    static String migrate(TaskContext context) throws InterruptedException {
        Optional<String> saved = context.lastSave(String.class);
        if (saved.isEmpty()) {
            context.save("half migrated");
            Probe.stopAt("saved");
        }
        return saved.orElseThrow() + ", attempt " + context.attempt();
    }

    @Offload
    static String ignore(Object input) {
        Probe.note("ignore");
        return "ignored";
    }

    /** All that the first start finished. Returns what {@code main} saw. */
    static List<Object> survey(OffloadRuntime runtime, Path reportFile, long seed) {
        report.set(reportFile);
        FormatOneTasks tasks = FormatOneTasks.on(runtime);
        List<Object> seen = new ArrayList<>();
        seen.add(runtime.once("seed", () -> seed));

        Map<String, Double> offsets = Map.of("near", 12.5, "far", 800.0);
        Task<Shot> first = tasks.with(TaskOptions.none().withLabel("line 1")).shot(1, offsets);
        Task<Shot> second = tasks.shot(2, offsets);
        double[] image =
                tasks.image(Input.all(List.of(first, second)), Input.of(1.5)).join();
        seen.add(Arrays.stream(image).sum());
        runtime.asCompleted(List.of(second, first)).forEach(shot -> seen.add(shot.join()));

        Task<Void> failed = tasks.fail();
        TaskFailedException failure = WithRuntime.failureOf(tasks.ignore(failed));
        seen.add(failure.remoteMessage() + " after " + failure.attempts() + " attempts");

        seen.add(tasks.ignore(tasks.unkept()).join());
        tasks.writeReport().join();
        return seen;
    }

    /** Writes the zip to the path in the first argument. */
    public static void main(String[] args) throws IOException {
        Path temp = Files.createTempDirectory("offload-");
        OffloadRuntime.Builder settings = OffloadRuntime.builder().hosts("n1:1").dir(temp.resolve("run"));
        LaunchFolder launch = new LaunchFolder(Files.createDirectory(temp.resolve("launch")));
        launch.add(LaunchFolder.Fact.FAULT_PLAN, "kill-rank at task-start of FormatOne.image");
        new Launch(launch, Map.of(), null).installForThread();

        try (OffloadRuntime finished = settings.start()) {
            finished.checkpoint(new Shot(0, "start", List.of()));
            survey(finished, temp.resolve("report.txt"), 42);
        }
        HostRuntime unfinished = (HostRuntime) settings.start();
        unfinished.restore(Shot.class);
        survey(unfinished, temp.resolve("report.txt"), 0);
        FormatOneTasks.on(unfinished).migrate();
        Probe.awaitEvent("saved");
        unfinished.abandon();

        zip(temp.resolve("run"), Path.of(args[0]));
        FileUtils.deleteDirectory(temp.toFile());
    }

    static void zip(Path folder, Path zip) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip));
                Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
                if (file.toString().endsWith(".cq4")) {
                    QueueFile.cutAfterLastFrame(file);
                }
                out.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
    }
}
