package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call with all that it takes to run it. */
public record Submission(Call call, Arguments arguments, Progress earlier) implements Command {
    /**
     * How far the call got in earlier starts.
     *
     * @param stale whether what the journal has of it no longer holds
     * @param savedAs how the journal holds its last save
     * @param files those of a child that the journal answers, for its parent
     */
    public record Progress(
            TaskHistory history,
            boolean stale,
            @Nullable Payload save,
            @Nullable Stored savedAs,
            List<Entry.OfFile> files) {
        public static final Progress NONE = of(TaskHistory.NONE, false);

        public static Progress of(TaskHistory history, boolean stale) {
            return new Progress(history, stale, null, null, List.of());
        }
    }

    @Override
    public void accept(Handler handler) {
        handler.onSubmit(this);
    }

    @Override
    public void abandon(Outcome.Stopped stopped) {
        call.completion.complete(stopped);
    }
}
