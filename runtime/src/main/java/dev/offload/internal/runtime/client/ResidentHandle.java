package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.Resident;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentVersion;
import org.jspecify.annotations.Nullable;

/** A resident, as the program holds it. Its owner's lock guards it. */
final class ResidentHandle<T> implements Resident<T> {
    private static final class History {
        final ResidentVersion version;

        /** What the resident goes back to if the writer fails. Dropped once it has not, or all versions would be kept. */
        volatile @Nullable History previous;

        History(ResidentVersion version, @Nullable History previous) {
            this.version = version;
            this.previous = previous;
        }

        /** Whether its writer failed, and the program knows. */
        boolean isGivenUp() {
            Call writer = version.writer();
            Outcome outcome = writer == null ? null : writer.completion.outcome();
            return outcome instanceof Outcome.Cancelled
                    || (outcome instanceof Outcome.Failed failed && failed.isSeen());
        }
    }

    final ResidentCalls owner;
    private @Nullable History newest;

    ResidentHandle(ResidentCalls owner, ResidentVersion first) {
        this.owner = owner;
        newest = new History(first, null);
    }

    @Override
    @SuppressWarnings("unchecked") // It was made from a T, and tasks change it only in place.
    public T read() {
        return (T) owner.read(this);
    }

    @Override
    public void close() {
        owner.close(this);
    }

    /** Null once it is closed. */
    @Nullable
    ResidentVersion current() {
        return newest == null ? null : newest.version;
    }

    void advanceTo(ResidentVersion written) {
        History next = new History(written, newest);
        newest = next;
        requireNonNull(written.writer()).completion.whenDone(outcome -> {
            if (outcome instanceof Outcome.Value) {
                next.previous = null;
            }
        });
    }

    /** Goes back past the writers that the program knows to have failed, and returns the version before them. */
    ResidentVersion skipFailedWriters() {
        History whole = requireNonNull(newest);
        while (whole.isGivenUp()) {
            whole = requireNonNull(whole.previous);
        }
        newest = whole;
        return whole.version;
    }

    void onClosed() {
        newest = null;
    }
}
