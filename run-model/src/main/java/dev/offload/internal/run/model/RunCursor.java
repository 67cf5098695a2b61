package dev.offload.internal.run.model;

import dev.offload.OffloadException;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.run.folder.RunTree;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.disk.JournalException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Follows all journals of a run, also while it is live and as it gains hosts or runtimes. For one thread at a time. */
public final class RunCursor {
    private final Path folder;
    private final Predicate<List<Path>> isSupervised;
    private final Map<RunTree.Part, JournalCursor> journals = new HashMap<>();

    /** The test tells whether a supervisor is about to start a host again in any of these folders. */
    public RunCursor(Path folder, Predicate<List<Path>> isSupervised) {
        this.folder = folder;
        this.isSupervised = isSupervised;
    }

    /**
     * Takes in what is new, and returns a model to use until the next advance.
     *
     * @throws OffloadException for a folder that cannot be read as a run's
     */
    public RunModel advance() {
        try {
            RunTree tree = RunTree.at(folder);
            // Asked first, or a run that ends while it is read would seem to have stopped short.
            boolean live = tree.isLive(isSupervised);
            journals.keySet().retainAll(tree.parts());
            List<HostModel> hosts = new ArrayList<>();
            for (RunTree.Part part : tree.parts()) {
                hosts.add(journals.computeIfAbsent(part, RunCursor::open).advance(RunTree.hasHost(part.folder())));
            }
            return new RunModel(folder, tree, live || hosts.stream().anyMatch(host -> host.live), hosts);
        } catch (IOException e) {
            throw new OffloadException("cannot read " + folder + " (" + e + "). Only its owner can read a run.", e);
        } catch (JournalException e) {
            throw new OffloadException(String.valueOf(e.getMessage()), e);
        }
    }

    private static JournalCursor open(RunTree.Part part) {
        return new JournalCursor(new FolderStorage(RunFolder.journalOf(part.folder())), part.name());
    }
}
