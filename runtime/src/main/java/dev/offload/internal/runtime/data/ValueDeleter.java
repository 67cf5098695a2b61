package dev.offload.internal.runtime.data;

import dev.offload.internal.runtime.resume.FormatOneFiles;
import dev.offload.internal.store.objects.ValueFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Deletes the files of values, on a thread of its own, and only once the journal is on disk up to what replaces them. */
public final class ValueDeleter {
    private final Queue<Long> doomed = new ConcurrentLinkedQueue<>();
    private final ValueFolder folder;
    private final FormatOneFiles formatOne;
    private final DataThread thread;
    private final Runnable forceJournal;

    ValueDeleter(ValueFolder folder, FormatOneFiles formatOne, DataThread thread, Runnable forceJournal) {
        this.folder = folder;
        this.formatOne = formatOne;
        this.thread = thread;
        this.forceJournal = forceJournal;
    }

    public void delete(long bytesId) {
        doomed.add(bytesId);
        thread.startEvenIfSkipping(this::deleteDoomed);
    }

    /** After a checkpoint: deletes all but these, which may grow until {@code then} runs on the loop. */
    public void sweep(Set<Long> spared, Runnable then) {
        thread.start(new DataJob<>(folder::list), found -> {
            found.removeAll(spared);
            thread.start(
                    DataJob.of(() -> {
                        found.forEach(folder::delete);
                        formatOne.deleteSnapshots();
                    }),
                    done -> then.run());
        });
    }

    public boolean hasSnapshots() {
        return formatOne.hasSnapshots();
    }

    public void deleteUnkeptSnapshots() {
        if (formatOne.hasSnapshots()) {
            thread.startEvenIfSkipping(() -> {
                forceJournal.run();
                formatOne.deleteUnkeptSnapshots();
            });
        }
    }

    /** All that have gathered share one wait for the disk. */
    private void deleteDoomed() {
        List<Long> batch = new ArrayList<>();
        for (Long id = doomed.poll(); id != null; id = doomed.poll()) {
            batch.add(id);
        }
        if (!batch.isEmpty()) {
            forceJournal.run();
            batch.forEach(folder::delete);
        }
    }
}
