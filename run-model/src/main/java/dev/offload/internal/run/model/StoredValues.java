package dev.offload.internal.run.model;

import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.store.objects.BlobRef;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The blobs and stored copies that a resumed run may ask for, and the bytes that the journal has seen move. */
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

    /** The stored copies that the checkpoint of {@code main} names. */
    public Set<String> keptCopies() {
        return keptCopies;
    }

    public long bytesOf(Traffic traffic) {
        return bytes.getOrDefault(traffic, 0L);
    }

    void onCalled(long task) {
        forget(RESULT, task);
    }

    void onCompleted(long task, Stored result) {
        count(Traffic.RESULTS, result.length());
        forget(SAVE, task);
        keep(RESULT, task, result);
    }

    void onFailed(long task) {
        forget(SAVE, task);
    }

    void onSaved(long task, Stored progress) {
        count(Traffic.SAVES, progress.length());
        forget(SAVE, task);
        keep(SAVE, task, progress);
    }

    void onNoted(long id, Stored value) {
        keep("the value of note ", id, value);
    }

    void onCheckpointed(long nextId, Stored state, Set<String> namedCopies) {
        keep("the state of main before task ", nextId, state);
        keptCopies.addAll(namedCopies);
    }

    void count(Traffic traffic, long more) {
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
