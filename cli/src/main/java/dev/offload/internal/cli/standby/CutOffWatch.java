package dev.offload.internal.cli.standby;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.nodes.NodeSlots;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.launcher.supervisor.Supervisor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices that the host's node has lost the others but not the run's folder. Its lease would then never run out, so it has to
 * make way by itself. It asks the other nodes only after a loss, and only while a standby waits.
 */
final class CutOffWatch {
    private final Supervisor supervisor;
    private final Epochs epochs;
    private final List<NodeSlots> nodes;
    private long lossesSeen;
    private @Nullable Thread asking;
    private boolean ended;
    private volatile @Nullable String heir;

    CutOffWatch(Supervisor supervisor, Epochs epochs, List<NodeSlots> nodes) {
        this.supervisor = supervisor;
        this.epochs = epochs;
        this.nodes = nodes;
    }

    /** The node of a standby that is to go on. The run has then been aborted. */
    Optional<String> heir() {
        return Optional.ofNullable(heir);
    }

    /** Returns at once, so that the lease is renewed meanwhile. */
    synchronized void onBeat() {
        if (!ended && (asking == null || !asking.isAlive()) && hasNewLosses()) {
            asking = Daemons.start("offload-cut-off-check", this::ask);
        }
    }

    /** A run that has failed may have done so for lack of its nodes. */
    void onEnded(int status) throws InterruptedException {
        Thread last;
        synchronized (this) {
            ended = true;
            last = asking;
        }
        boolean failed = status != 0 && status != ExitStatus.SUSPENDED;
        if (last != null) {
            if (!failed) {
                // The run is over, so this only ends the wait for answers.
                supervisor.abort();
            }
            last.join();
        }
        if (failed && heir == null && Files.isDirectory(epochs.folder()) && hasNewLosses()) {
            ask();
        }
    }

    private synchronized boolean hasNewLosses() {
        long before = lossesSeen;
        lossesSeen = Notice.recordedIn(supervisor.launchFolder()).stream()
                .filter(notice -> notice.level() != Notice.Level.NOTE)
                .count();
        return lossesSeen > before && nodes.stream().anyMatch(node -> !ThisNode.isNamed(node.name()));
    }

    private void ask() {
        try {
            List<String> standbys = Presence.findLiving(epochs);
            // The standby is looked for again, because it may have died with the node whose loss this was.
            if (!standbys.isEmpty()
                    && standbys.stream().noneMatch(ThisNode::isNamed)
                    && supervisor.isCutOffFrom(standbys)) {
                Presence.findLiving(epochs).stream().findFirst().ifPresent(node -> {
                    heir = node;
                    supervisor.abort();
                });
            }
        } catch (IOException outOfReach) {
            // Then the lease runs out.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
