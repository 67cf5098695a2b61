package dev.offload.internal.cli.chaos;

import dev.offload.OffloadException;
import dev.offload.internal.cli.run.ProgramArguments;
import dev.offload.internal.cli.run.SettingFlags;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "chaos",
        description = "Run a program without faults, then with a fault at each point that it passed, and report the"
                + " tasks whose results change. Exits 1 if there are any.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ChaosCommand implements Callable<Integer> {
    @Mixin
    ProgramArguments program;

    @Mixin
    SettingFlags settings;

    @Option(
            names = "--budget",
            paramLabel = "DURATION",
            description = "Start no run after this long. Default: ${DEFAULT-VALUE}.")
    String budget = "5m";

    @Option(names = "--seed", description = "Decides the order in which points are tried. Default: ${DEFAULT-VALUE}.")
    long seed = 1;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Duration limit;
        try {
            limit = Durations.parse(budget);
        } catch (IllegalArgumentException e) {
            throw new OffloadException("--budget: " + e.getMessage());
        }
        Map<Setting, String> given = settings.given();
        // Beside the user's own folder, never in it: that may hold a run which matters.
        Path parent = program.toRequest(given)
                .resolveSettings()
                .path(Setting.DIR)
                .map(Path::toAbsolutePath)
                .map(Path::getParent)
                .orElse(Path.of(""));
        Path folder = Files.createTempDirectory(Files.createDirectories(parent), "offload-chaos-");
        Trials trials = new Trials(() -> program.toRequest(given), folder);
        boolean passed = new Chaos(trials, System.out).explore(seed, limit);
        if (passed) {
            FileUtils.deleteDirectory(folder.toFile());
        } else {
            System.out.println("The journals and output of the runs that differed are in " + folder);
        }
        return passed ? 0 : 1;
    }
}
