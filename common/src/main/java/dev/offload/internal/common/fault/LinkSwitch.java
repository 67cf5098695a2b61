package dev.offload.internal.common.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Cuts and restores nodes' links with the launcher's command, and keeps track, so that none is left cut. */
public record LinkSwitch(LaunchFolder launch) {
    private static final long LIMIT_SECONDS = 30;

    public void set(String node, boolean cut) {
        if (cut) {
            launch.add(LaunchFolder.Fact.CUT_NODES, node);
        }
        List<String> command =
                List.of(launch.first(LaunchFolder.Fact.LINK_SWITCH).orElseThrow(), node, cut ? "down" : "up");
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
                process.toHandle().destroyForcibly();
            }
            if (process.waitFor() != 0) {
                throw new OffloadException(Words.join(command) + " failed: "
                        + new String(process.getInputStream().readAllBytes(), UTF_8));
            }
        } catch (IOException | InterruptedException e) {
            throw new OffloadException(Words.join(command) + " failed: " + e, e);
        }
    }

    public void restoreAll() {
        launch.read(LaunchFolder.Fact.CUT_NODES).stream().distinct().forEach(node -> set(node, false));
    }
}
