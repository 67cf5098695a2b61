package dev.offload.internal.runtime.data;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.folder.Takeover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds a host to the one of the run's {@link Epochs} that its command may write. Without a launcher, that is the current one. */
public record HostEpoch(@Nullable LaunchFolder launcher) {
    /** The folder to use for a run's. */
    public Path folderFor(Path run) {
        requireCurrent();
        List<String> held = held();
        boolean isHeld = !held.isEmpty() && isSame(run, Path.of(held.get(0)));
        if (!isHeld && launcher != null && launcher.has(LaunchFolder.Fact.TOOK_OVER)) {
            throw new OffloadException(
                    "the program names its own folder, " + run + ", in which a standby cannot shut the last host"
                            + " out. Once that host is gone, resume the run without --standby.");
        }
        Epochs epochs = new Epochs(run);
        int epoch = isHeld ? Integer.parseInt(held.get(1)) : epochs.current();
        if (epoch == 0) {
            return run;
        }
        try {
            RunFolder.claimAsPrivate(run);
        } catch (IOException e) {
            throw new OffloadException("the run's folder " + run + " cannot be used: " + e, e);
        }
        return (isHeld ? new Epochs(Path.of(held.get(0))) : epochs).folderOf(epoch);
    }

    /**
     * Is asked again once the host has its live folder. A standby begins its epoch first, and then blocks the live folders
     * that it finds, so one of the two sees the other.
     */
    public void requireCurrent() {
        List<String> held = held();
        if (!held.isEmpty() && new Epochs(Path.of(held.get(0))).current() > Integer.parseInt(held.get(1))) {
            throw new OffloadException("a standby has taken over the run in " + held.get(0));
        }
    }

    /** Returns only if every later epoch will have what the run's folder has now. */
    void requireNoTakeoverUnderWay() {
        List<String> held = held();
        Epochs epochs = held.isEmpty() ? null : new Epochs(Path.of(held.get(0)));
        if (epochs == null || !Files.isDirectory(epochs.folder())) {
            return;
        }
        try {
            Takeover.cancelAll(epochs, Integer.parseInt(held.get(1)));
        } catch (IOException e) {
            throw new OffloadException("the folder " + epochs.folder() + " cannot be used: " + e, e);
        }
        requireCurrent();
    }

    private List<String> held() {
        return launcher == null ? List.of() : launcher.read(LaunchFolder.Fact.EPOCH);
    }

    private static boolean isSame(Path one, Path other) {
        try {
            return Files.isSameFile(one.toAbsolutePath(), other);
        } catch (IOException notMadeYet) {
            return false;
        }
    }
}
