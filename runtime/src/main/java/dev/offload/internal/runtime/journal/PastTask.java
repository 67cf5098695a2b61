package dev.offload.internal.runtime.journal;

import dev.offload.internal.recovery.TaskHistory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the journal knows of one id.
 *
 * @param outcome its {@link Entry.Completed}, {@link Entry.Failed} or {@link Entry.Noted} record, if it got that far
 */
public record PastTask(
        long id,
        TaskHistory history,
        @Nullable Stored save,
        @Nullable Entry outcome,
        List<Entry.Published> files) {}
