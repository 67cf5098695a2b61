package dev.offload.internal.run.model;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.store.objects.BlobRef;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The blobs and snapshots that a resumed run may ask for, and the bytes that the journal has seen move. */
public final class StoredValues {
    private static final String RESULT = "the result of task ";
    private static final String SAVE = "the save of task ";

    /** By what each holds, in words. */
    private final Map<String, BlobRef> blobs = new LinkedHashMap<>();

    private final Set<String> keptCopies = new HashSet<>();
    private final Map<Traffic, Long> bytes = new EnumMap<>(Traffic.class);

    public Map<String, BlobRef> blobs() {
        return blobs;
    }

    /** Those that the checkpoint of {@code main} names. */
    public Set<String> keptCopies() {
        return keptCopies;
    }

    public long bytesOf(Traffic traffic) {
        return bytes.getOrDefault(traffic, 0L);
    }

    static long lengthOf(Stored value) {
        if (value instanceof Stored.InBlob inBlob) {
            return inBlob.blob().length();
        }
        return value instanceof Stored.Inline inline ? inline.bytes().length() : 0;
    }

    void on(Entry entry) {
        if (entry instanceof Entry.Dispatched sent) {
            count(Traffic.SENT_WITH_TASKS, sent.bytes());
        } else if (entry instanceof Entry.Called called) {
            forget(RESULT, called.task());
        } else if (entry instanceof Entry.Completed completed) {
            count(Traffic.RESULTS, lengthOf(completed.result()));
            forget(SAVE, completed.task());
            keep(RESULT, completed.task(), completed.result());
        } else if (entry instanceof Entry.Failed failed) {
            forget(SAVE, failed.task());
        } else if (entry instanceof Entry.Saved saved) {
            count(Traffic.SAVES, lengthOf(saved.progress()));
            forget(SAVE, saved.task());
            keep(SAVE, saved.task(), saved.progress());
        } else if (entry instanceof Entry.Noted noted) {
            keep("the value of note ", noted.id(), noted.value());
        } else if (entry instanceof Entry.Checkpointed checkpoint) {
            keep("the state of main before task ", checkpoint.nextId(), checkpoint.state());
        } else if (entry instanceof Entry.Moved moved) {
            count(moved.toHost() ? Traffic.RESIDENTS_TO_HOST : Traffic.RESIDENTS_TO_RANKS, moved.bytes());
        } else if (entry instanceof Entry.ResidentStored stored) {
            count(Traffic.RESIDENTS_TO_DISK, stored.bytes());
        }
    }

    private void count(Traffic traffic, long more) {
        bytes.merge(traffic, more, Long::sum);
    }

    /** Resuming passes over the records of a rebuild. */
    private void keep(String what, long id, Stored value) {
        if (id > 0 && value instanceof Stored.InBlob inBlob) {
            blobs.put(what + id, inBlob.blob());
        }
    }

    private void forget(String what, long id) {
        if (!blobs.isEmpty()) {
            blobs.remove(what + id);
        }
    }
}
