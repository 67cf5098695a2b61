package dev.offload.internal.runtime.resume;

import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the journal knows of one id. A position counts the journal's records, and so tells which of two came first.
 *
 * @param outcome its {@link Entry.Completed}, {@link Entry.Failed} or {@link Entry.Noted} record, if it got that far
 * @param locations the newest first
 * @param used whether a task that took its result or versions has finished, saved or made a call
 * @param position that of its outcome, or else of its save
 * @param resultPosition where it first had its latest result
 * @param unkeptDigest that of its latest result if it was not kept, even if the task has been called again since; or 0
 * @param codeDigest that of its method when it was called; 0 if that is not known
 * @param classPath a hash of the class path's digest then; 0 if that is not known
 */
public record PastTask(
        long id,
        TaskHistory history,
        @Nullable Stored save,
        @Nullable Entry outcome,
        List<Entry.OfFile> files,
        List<Entry.Located> locations,
        boolean used,
        long position,
        long resultPosition,
        long unkeptDigest,
        long codeDigest,
        long classPath) {
    /** Stands for the digest of an unkept result that has none, as in format 1. */
    public static final long NO_DIGEST = -1;

    /** Whether something has come of its making that a rebuild would not replace. */
    boolean hasLeftTrace() {
        return used || files.stream().anyMatch(Entry.Published.class::isInstance);
    }

    Entry.@Nullable Located newestLocation(long value) {
        for (Entry.Located located : locations) {
            if (located.value() == value) {
                return located;
            }
        }
        return null;
    }
}
