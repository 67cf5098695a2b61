package dev.offload.internal.cli.standby;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.LaunchFolder.Fact;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.launcher.supervisor.Supervisor;
import dev.offload.internal.run.folder.EarlierEpochs;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.folder.RunTree;
import dev.offload.internal.run.folder.Takeover;
import dev.offload.internal.runtime.control.StandingOrders;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Goes with the command that runs a program. Once the run has a standby, it renews the lease, and ends the command if the run
 * is taken over. Until then it only looks for that, and writes nothing.
 */
public final class LeaseHolder {
    private static final long BEAT_MILLIS = 500;

    private final Supervisor supervisor;
    private final LaunchFolder launch;
    private final Standby.@Nullable TookOver takeover;
    private final PrintStream err;
    private final Epochs epochs;
    private final int epoch;
    private final boolean fresh;
    private final IOSupplier<Map<String, String>> command;
    private final CutOffWatch cutOff;
    private final Presence.Reader standbys;
    private final RenewalWatch renewals = new RenewalWatch(this::onLapse);
    private final CountDownLatch ended = new CountDownLatch(1);
    private boolean hasLease;
    private boolean hasWarned;
    private volatile boolean lost;

    private LeaseHolder(
            Supervisor supervisor,
            RunRequest request,
            Settings settings,
            Standby.@Nullable TookOver takeover,
            PrintStream err) {
        this.supervisor = supervisor;
        this.takeover = takeover;
        this.err = err;
        launch = supervisor.launchFolder();
        epochs = new Epochs(settings.path(Setting.DIR).orElseThrow().toAbsolutePath());
        epoch = takeover != null ? takeover.epoch : epochs.current();
        fresh = settings.isOn(Setting.FRESH);
        command = () -> CommandDigest.of(request, settings);
        cutOff = new CutOffWatch(supervisor, epochs, settings.nodes());
        standbys = new Presence.Reader(epochs);
    }

    /** Returns the command's status. */
    public static int around(
            Supervisor supervisor, RunRequest request, Standby.@Nullable TookOver takeover, PrintStream err, Run run)
            throws IOException, InterruptedException {
        Settings settings = request.resolveSettings();
        return settings.path(Setting.DIR).isEmpty()
                ? run.toEnd()
                : new LeaseHolder(supervisor, request, settings, takeover, err).holdDuring(run);
    }

    public interface Run {
        int toEnd() throws IOException, InterruptedException;
    }

    private int holdDuring(Run run) throws IOException, InterruptedException {
        launch.add(Fact.EPOCH, epochs.run());
        launch.add(Fact.EPOCH, epoch);
        if (takeover != null) {
            inherit(takeover.last);
        }
        Thread beats = Daemons.start("offload-lease", this::beatUntilEnd);
        int status = ExitStatus.RESUMABLE;
        try {
            if (epoch > 0) {
                RunFolder.claimAsPrivate(epochs.run());
                EarlierEpochs.retireBefore(epochs, epoch);
            }
            if (takeover != null) {
                supervisor.startWithout(takeover.last.node());
            }
            status = run.toEnd();
            cutOff.onEnded(status);
        } finally {
            renewals.close();
            ended.countDown();
            beats.join();
            status = release(status);
        }
        return status;
    }

    /** The next host is to act as it would after a relaunch. */
    private void inherit(Lease last) {
        launch.add(Fact.TOOK_OVER, true);
        last.opened()
                .forEach(folder ->
                        launch.add(Fact.OPENED_DIR, epochs.folderOf(epoch).resolve(folder)));
        new StandingOrders(launch).inherit(last.orders());
    }

    private void beatUntilEnd() {
        try {
            do {
                beat(Lease.State.RUNNING, 0);
                if (lost) {
                    killHosts();
                    supervisor.abort();
                } else if (hasLease) {
                    cutOff.onBeat();
                }
            } while (!lost && !ended.await(BEAT_MILLIS, TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The next host waits for the folder, and then either resumes or finds the run taken over. */
    private void onLapse(Duration limit) {
        launch.add(
                Fact.RELAUNCH_REASON,
                "the lease could not be renewed for " + Durations.format(limit) + ", so the host was ended");
        killHosts();
    }

    /** They are not asked to leave, because their shutdown hooks could write. */
    private void killHosts() {
        launch.read(Fact.HOST_PID).stream()
                .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream())
                .filter(LeaseHolder::isDescendant)
                .forEach(ProcessHandle::destroyForcibly);
    }

    /** The number of a host that ended during a long pause may be another process's by now. */
    private static boolean isDescendant(ProcessHandle process) {
        return ProcessHandle.current().descendants().anyMatch(process::equals);
    }

    private int release(int status) {
        Optional<String> heir = status == 0 ? Optional.empty() : cutOff.heir();
        beat(heir.isPresent() ? Lease.State.HANDED_OVER : Lease.State.ENDED, status);
        if (heir.isPresent()) {
            say("this node is cut off from the others, so the run in " + epochs.run()
                    + " is handed over to the standby on " + heir.get() + ". Follow it there.");
        } else if (lost) {
            say(
                    Files.notExists(epochs.folder())
                            ? epochs.folder()
                                    + " has been deleted, so a standby may have taken the run over. This command ends."
                            : "a standby has taken over the run in " + epochs.run()
                                    + ". This command ends; follow the run there.");
        }
        return heir.isPresent() || lost ? ExitStatus.TAKEN_OVER : status;
    }

    /** In this order: a takeover either sees the new lease, or is cancelled, or is seen here. */
    private void beat(Lease.State state, int status) {
        try {
            if (!Files.isDirectory(epochs.folder(), NOFOLLOW_LINKS)) {
                lost |= hasLease && Files.notExists(epochs.folder());
                return;
            }
            lost |= epochs.current() > epoch;
            if (!lost && (hasLease || mayHoldLease())) {
                hasLease = true;
                lease(state, status).write(epochs, epoch);
                renewals.onRenewed(standbys.longestSilence());
                if (state != Lease.State.HANDED_OVER) {
                    Takeover.cancelAll(epochs, epoch);
                }
                lost |= epochs.current() > epoch;
            }
        } catch (IOException | UncheckedIOException | OffloadException e) {
            if (!hasWarned) {
                hasWarned = true;
                err.println(Notice.warning("the lease in " + epochs.folder() + " cannot be renewed (" + e.getMessage()
                                + "), so a standby may take the run over")
                        .line());
            }
        }
    }

    /** A second command in a live run's folder is about to be refused, and must not tell the standbys that the run has ended. */
    private boolean mayHoldLease() throws IOException {
        RunFolder.claimAsPrivate(epochs.run());
        return launch.has(Fact.OPENED_DIR) || !RunTree.hasAnyHost(epochs.folderOf(epoch));
    }

    private Lease lease(Lease.State state, int status) throws IOException {
        Path own = epochs.folderOf(epoch).toRealPath();
        List<String> opened = new ArrayList<>();
        for (String folder : launch.read(Fact.OPENED_DIR)) {
            if (Files.exists(Path.of(folder))) {
                opened.add(own.relativize(Path.of(folder).toRealPath()).toString());
            }
        }
        return new Lease(
                ThisNode.name(),
                UUID.randomUUID().toString(),
                state,
                status,
                command.get(),
                fresh,
                opened,
                launch.read(Fact.STANDING_ORDERS));
    }

    private void say(String text) {
        err.println(Notice.error(text).line());
    }
}
