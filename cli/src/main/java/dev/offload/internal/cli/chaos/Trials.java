package dev.offload.internal.cli.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.cli.run.Foreground;
import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.common.fault.FaultTally;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.JournalCursor;
import dev.offload.internal.run.model.StoreTable;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;

/** Runs one program again and again, each time from the start, in a folder of its own. */
final class Trials {
    record Trial(
            int status,
            boolean hung,
            Duration time,
            boolean faultFired,
            List<TrialTask> tasks,
            List<StoreTable.Node> stores,
            Path folder) {
        Path output() {
            return folder.resolve("output.log");
        }

        void discard() {
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    private final Supplier<RunRequest> requests;
    private final Path parent;
    private int count;

    Trials(Supplier<RunRequest> requests, Path parent) {
        this.requests = requests;
        this.parent = parent;
    }

    Trial run(List<FaultSpec> faults, Duration limit) throws IOException, InterruptedException {
        Path folder = Files.createDirectory(parent.resolve("trial-" + ++count));
        Path runFolder = folder.resolve("run");
        RunRequest request = requests.get();
        request.settings.put(Setting.DIR, runFolder.toString());
        request.forcedDir = runFolder;
        request.faults.addAll(faults);
        request.inheritsInput = false;
        try (PrintStream log = new PrintStream(folder.resolve("output.log").toFile(), UTF_8)) {
            return Foreground.supervise(request, log, log, supervisor -> {
                CompletableFuture<Boolean> overdue =
                        new CompletableFuture<Boolean>().completeOnTimeout(true, limit.toNanos(), TimeUnit.NANOSECONDS);
                var unused = overdue.thenRun(supervisor::abort);
                long startNanos = System.nanoTime();
                int status = supervisor.run();
                boolean hung = !overdue.cancel(false);
                Duration time = Duration.ofNanos(System.nanoTime() - startNanos);
                HostModel host = JournalCursor.readAll(runFolder);
                return new Trial(
                        status,
                        hung,
                        time,
                        FaultTally.unfired(supervisor.launchFolder()).isEmpty(),
                        TrialTask.allOf(host),
                        List.copyOf(host.stores.nodes()),
                        folder);
            });
        }
    }
}
