package dev.offload.internal.runtime.resume;

import dev.offload.internal.recovery.DataEvent.Restored;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.store.index.LongTable;
import dev.offload.internal.store.objects.ValueFolder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The large values of earlier starts: which the journal names, and which have files. Safe for many threads. */
public final class PastValues {
    public final ValueFolder folder;

    /** The files that this host has not taken over. */
    private final Set<Long> unadopted;

    private final Set<Long> askedFor = new HashSet<>();
    private final Set<Long> kept = new HashSet<>();
    private final Set<Long> writtenSinceStart = new HashSet<>();
    private final LongTable named;
    private final boolean hasFiles;
    private @Nullable Set<Long> neededAtEnd;

    PastValues(ValueFolder folder, Path scratch) {
        this.folder = folder;
        named = new LongTable(scratch);

        unadopted = folder.list();
        hasFiles = !unadopted.isEmpty();
    }

    public boolean hasFiles() {
        return hasFiles;
    }

    public synchronized boolean isNamed(long bytesId) {
        return named.get(bytesId) != 0;
    }

    /** Whether it is a result that {@code main} was handed, or a value that it noted. */
    public synchronized boolean isAskedFor(long bytesId) {
        return askedFor.contains(bytesId);
    }

    /** Those that the checkpoint names. */
    public synchronized Set<Long> keptFiles() {
        return Set.copyOf(kept);
    }

    /** The run has finished, and needs no files but these, and those that earlier hosts have handed over. */
    public synchronized void onFinished(Set<Long> needed) {
        neededAtEnd = new HashSet<>(needed);
        neededAtEnd.addAll(askedFor);
    }

    /**
     * For when the journal is closed and the stores have ended. Until then a write may still arrive, even one that an earlier host ordered.
     */
    public synchronized void deleteUnneededFiles() {
        folder.deleteDrafts();
        Set<Long> needed = neededAtEnd;
        if (needed != null) {
            // A negative id is a second name of a blob or a snapshot.
            folder.list().stream().filter(id -> id > 0 && !needed.contains(id)).forEach(folder::delete);
        }
    }

    public synchronized void onAdopted(long bytesId) {
        unadopted.remove(bytesId);
    }

    public synchronized boolean hasUnadoptedFile(long bytesId) {
        return unadopted.contains(bytesId);
    }

    /** For bytes that this host has written before the program came to them. */
    public synchronized void onWritten(long bytesId) {
        unadopted.add(bytesId);
        writtenSinceStart.add(bytesId);
    }

    /** The file may have come since the program's thread looked for it. */
    public synchronized Restored withLateFile(Restored value) {
        ValueBytes bytes = value.bytes();
        return bytes != null && writtenSinceStart.remove(bytes.id())
                ? new Restored(value.value(), bytes, value.checksum(), true, value.used())
                : value;
    }

    /** Looks at its size, and reads nothing. */
    boolean hasFile(ValueBytes bytes) {
        return folder.fileOf(bytes.id()).toFile().length() >= bytes.length();
    }

    /** This and the next are for the thread that reads the journal, before any other knows the object. */
    void onNamed(Stored value, boolean mayBeAskedFor) {
        if (value instanceof Stored.Members members) {
            members.large().values().forEach(part -> onNamed(part, mayBeAskedFor));
        } else if (value instanceof Stored.Reference reference) {
            named.put(reference.id(), 1);
            if (mayBeAskedFor && unadopted.contains(reference.id())) {
                askedFor.add(reference.id());
            }
        }
    }

    void onCheckpointed(Collection<Entry.Kept> residents) {
        named.close();
        askedFor.clear();
        kept.clear();
        for (Entry.Kept resident : residents) {
            if (resident.value() instanceof Stored.Reference reference) {
                onNamed(reference, false);
                kept.add(reference.id());
            }
        }
    }

    synchronized void close() {
        named.close();
        askedFor.clear();
        unadopted.clear();
    }
}
