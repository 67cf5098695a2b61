package dev.offload.internal.cli.standby;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.folder.Takeover;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches a run's lease until the run ends, or falls silent and is taken over. */
public final class Standby {
    /** What ends the wait. */
    public sealed interface Outcome {}

    /** There is nothing to take over, and the command ends with this status. */
    public record Ended(int status) implements Outcome {}

    /** The run is this command's now. */
    public static final class TookOver implements Outcome {
        final int epoch;
        final Lease last;

        private TookOver(int epoch, Lease last) {
            this.epoch = epoch;
            this.last = last;
        }
    }

    public static final Duration SHORTEST_SILENCE = Duration.ofSeconds(2);

    /** Silence is counted in polls that have reached the folder, so neither a pause here nor a file server's is held against the run. */
    private static final long POLL_MILLIS = 250;
    /** It waits for a run to appear for so many times the setting start-timeout. */
    private static final int START_TIMEOUTS = 5;

    private final RunRequest request;
    private final Settings settings;
    private final Epochs epochs;
    private final Map<String, String> command;
    private final Duration longestSilence;
    private final PrintStream err;
    private volatile boolean suspended;
    private int epoch;
    /** What the current epoch's file held when it was last read whole. */
    private Optional<Lease> read = Optional.empty();
    /** The last one that was seen to change. An older one could be of a run that has long been given up. */
    private @Nullable Lease living;

    private long silentMillis;

    public Standby(RunRequest request, Duration longestSilence, PrintStream err) throws IOException {
        this.request = request;
        this.longestSilence = longestSilence;
        this.err = err;
        settings = request.resolveSettings();
        epochs = new Epochs(settings.path(Setting.DIR)
                .orElseThrow(() ->
                        new OffloadException("--standby needs the run's folder. Give both commands the same --dir.")));
        command = CommandDigest.of(request, settings);
    }

    /** For any thread. */
    public void suspend() {
        suspended = true;
    }

    /** After a takeover, the request is fit to go on with the run. */
    public Outcome await() throws IOException, InterruptedException {
        boolean isNew = Files.notExists(epochs.run());
        RunFolder.claimAsPrivate(Files.createDirectories(epochs.run()));
        Disk.createPrivateFolder(epochs.folder());
        epoch = epochs.current();
        read = Lease.read(epochs, epoch);
        say("waiting for a run in " + epochs.run() + ", which is started without --standby");
        try (Presence presence = new Presence(epochs, longestSilence)) {
            Optional<? extends Outcome> outcome = Optional.empty();
            while (outcome.isEmpty()) {
                Thread.sleep(POLL_MILLIS);
                if (Files.notExists(epochs.folder())) {
                    return end(epochs.folder() + " has been deleted", ExitStatus.RESUMABLE);
                }
                look(presence);
                outcome = decide();
            }
            return outcome.get();
        } finally {
            // Both go only if they are empty.
            if (living == null && epochs.folder().toFile().delete() && isNew) {
                epochs.run().toFile().delete();
            }
        }
    }

    private void look(Presence presence) {
        try {
            int current = epochs.current();
            Optional<Lease> now = Lease.read(epochs, current);
            silentMillis += POLL_MILLIS;
            if (current > epoch) {
                epoch = current;
                read = Optional.empty();
                silentMillis = 0;
            }
            if (now.isPresent() && !now.equals(read)) {
                read = now;
                silentMillis = 0;
                onRenewed(now.get());
            }
            presence.renew();
        } catch (IOException | UncheckedIOException outOfReach) {
            // Then the run may be unable to renew its lease, too.
        }
    }

    private void onRenewed(Lease lease) {
        List<String> differences = CommandDigest.differences(command, lease.command());
        if (!differences.isEmpty()) {
            throw new OffloadException("this standby differs from the run in " + epochs.run() + " in "
                    + String.join(", and in ", differences)
                    + ". Start it as the run was started, with --standby added.");
        }
        if (lease.folderOutside().isPresent()) {
            throw new OffloadException("the run cannot have a standby, because its program names its own folder, "
                    + epochs.folderOf(epoch)
                            .resolve(lease.folderOutside().get())
                            .normalize() + ". Leave that to --dir.");
        }
        if (lease.state() == Lease.State.RUNNING
                && (living == null || !living.node().equals(lease.node()))) {
            say("standing by for the run on " + lease.node());
        }
        living = lease;
    }

    private Optional<? extends Outcome> decide() throws IOException {
        Lease lease = living;
        if (suspended) {
            return Optional.of(end("this standby is suspended", ExitStatus.SUSPENDED));
        }
        if (lease == null) {
            Duration limit = settings.duration(Setting.START_TIMEOUT).multipliedBy(START_TIMEOUTS);
            return Optional.of("no run has shown itself in " + epochs.run() + " for " + Durations.format(limit)
                            + ". Start or resume it without --standby first")
                    .filter(problem -> silentMillis >= limit.toMillis())
                    .map(problem -> end(problem, ExitStatus.RESUMABLE));
        }
        // The standby that has begun this epoch may not have written a lease yet.
        Lease.State state = read.map(Lease::state).orElse(Lease.State.RUNNING);
        if (state == Lease.State.ENDED) {
            return Optional.of(
                    end("the run on " + lease.node() + " has ended with status " + lease.status(), lease.status()));
        }
        if (state == Lease.State.HANDED_OVER) {
            return takeOver(lease, "is cut off, and has handed the run over");
        }
        return silentMillis >= longestSilence.toMillis()
                ? takeOver(lease, "has been silent for " + Durations.format(longestSilence))
                : Optional.empty();
    }

    private Optional<TookOver> takeOver(Lease last, String reason) throws IOException {
        boolean won = new Takeover(epochs, epoch).attempt(() -> {
            Optional<Lease> now = Lease.read(epochs, epoch);
            return now.isEmpty() || now.equals(read);
        });
        if (!won) {
            silentMillis = 0;
            return Optional.empty();
        }
        say("node " + last.node() + " " + reason + "; taking over");
        // Whether to start over was the first command's choice, and holds only for the folders that it has not opened.
        request.settings.put(Setting.FRESH, String.valueOf(last.fresh()));
        if (last.fresh()) {
            request.settings.put(Setting.KEEP_RESULTS, "false");
        }
        return Optional.of(new TookOver(epoch + 1, last));
    }

    private Ended end(String text, int status) {
        say(text);
        return new Ended(status);
    }

    private void say(String text) {
        err.println(Notice.note(text).line());
    }
}
