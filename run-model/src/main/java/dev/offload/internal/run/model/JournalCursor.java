package dev.offload.internal.run.model;

import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.log.FrameCursor;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Follows one host's journal. Each advance reads only the frames that are new. For one thread at a time. */
public final class JournalCursor {
    private final JournalStorage store;
    private final String hostName;
    private FrameCursor frames;
    private ModelUpdater updater;

    /** Takes an empty name for a run's only host. */
    public JournalCursor(JournalStorage store, String hostName) {
        this.store = store;
        this.hostName = hostName;
        frames = store.cursor();
        updater = new ModelUpdater(hostName);
    }

    /** Reads the journal of a run that has one host, as if that had ended. */
    public static HostModel readAll(Path runFolder) {
        return new JournalCursor(new FolderStorage(RunFolder.journalOf(runFolder)), "").advance(false);
    }

    /**
     * Returns the model that a new cursor would give. Use it only until the next advance, which changes it, or replaces
     * it if {@code main} has taken a checkpoint or the run was started over.
     *
     * @param live whether a host is writing the journal, so that its open attempts go on until now
     */
    public HostModel advance(boolean live) {
        if (frames.isStale()) {
            frames = store.cursor();
            updater = new ModelUpdater(hostName);
        }
        List<String> damage = frames.advance(updater::onFrame);
        return updater.modelAt(ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now()), live, damage);
    }
}
