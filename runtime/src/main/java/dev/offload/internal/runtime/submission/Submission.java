package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.recovery.ValueBytes;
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
     * @param outputs the large result and the versions of a call that the journal answers
     */
    public record Progress(
            TaskHistory history,
            boolean stale,
            @Nullable ValueBytes save,
            @Nullable Stored savedAs,
            List<Entry.OfFile> files,
            List<DataEvent.Restored> outputs) {
        public static final Progress NONE = of(TaskHistory.NONE, false);

        public static Progress of(TaskHistory history, boolean stale) {
            return new Progress(history, stale, null, null, List.of(), List.of());
        }
    }

    /**
     * For a call that the journal has answered: whether it may yet have to run. If the run's folder has all that it made,
     * that is not worth storing large arguments for.
     */
    public boolean mayBeRemade() {
        return !earlier.outputs.isEmpty()
                && call.options.isRemakeable()
                && (arguments.large().isEmpty() || !earlier.outputs.stream().allMatch(DataEvent.Restored::saved));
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
