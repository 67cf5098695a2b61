package dev.offload.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.fault.FaultSpec;
import dev.offload.internal.fault.FaultTally;
import dev.offload.internal.launch.LaunchFolder;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.runtime.journal.JournalSummary;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;

/** Runs one program again and again, each time from the start, in a folder of its own. */
final class Trials {
    record Trial(int status, boolean faultFired, JournalSummary journal, Path folder) {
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

    Trial run(List<FaultSpec> faults) throws IOException, InterruptedException {
        Path folder = Files.createDirectory(parent.resolve("trial-" + ++count));
        Path runFolder = folder.resolve("run");
        RunRequest request = requests.get();
        request.settings.put(Setting.DIR, runFolder.toString());
        request.faults.addAll(faults);
        request.inheritsInput = false;
        try (PrintStream log = new PrintStream(folder.resolve("output.log").toFile(), UTF_8)) {
            return Foreground.supervise(request, log, log, supervisor -> {
                int status = supervisor.run();
                LaunchFolder launch = supervisor.launchFolder();
                if (!launch.read(LaunchFolder.Fact.OPENED_DIR).stream()
                        .allMatch(runFolder.toAbsolutePath().toString()::equals)) {
                    throw new OffloadException("chaos needs a new folder for each run, but the program sets its own."
                            + " Leave dir to the command line.");
                }
                return new Trial(
                        status, FaultTally.unfired(launch).isEmpty(), JournalSummary.ofRunFolder(runFolder), folder);
            });
        }
    }
}
