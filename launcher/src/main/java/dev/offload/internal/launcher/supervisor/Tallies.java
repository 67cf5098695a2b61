package dev.offload.internal.launcher.supervisor;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Tally;
import dev.offload.internal.launcher.Progress;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds up the hosts' tallies over the launches of one command. Safe for many threads. */
public final class Tallies {
    private final LaunchFolder launch;
    private @Nullable Progress earlier;

    /** To be made before the first launch. */
    Tallies(LaunchFolder launch) throws IOException {
        this.launch = launch;
        Tally.ask(launch);
    }

    /** Empty until the program has started a runtime. */
    public synchronized Optional<Progress> read() throws IOException {
        Map<Tally.Count, Long> current = Tally.sum(launch);
        return earlier == null && current.isEmpty()
                ? Optional.empty()
                : Optional.of(Objects.requireNonNullElse(earlier, Progress.NONE).followedBy(current));
    }

    /** For when the hosts of one launch are gone, and those of the next have not started. */
    synchronized void onRestart() throws IOException {
        earlier = read().orElse(null);
        Tally.ask(launch);
    }
}
