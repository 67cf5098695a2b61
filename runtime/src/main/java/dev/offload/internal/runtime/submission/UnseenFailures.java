package dev.offload.internal.runtime.submission;

import dev.offload.OffloadException;
import dev.offload.TaskFailedException;
import dev.offload.internal.api.TaskFailure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The failures that the program has not asked about. It counts them all, and keeps a bounded number. */
public final class UnseenFailures {
    private static final int MOST_KEPT = 1000;
    private static final int MOST_SHOWN = 10;

    private final Set<Outcome.Failed> kept = new LinkedHashSet<>();
    private long count;

    public synchronized void add(Outcome.Failed failure) {
        count++;
        if (kept.size() < MOST_KEPT) {
            kept.add(failure);
        }
    }

    public synchronized void onSeen(Outcome.Failed failure) {
        if (!failure.seen) {
            failure.seen = true;
            count--;
            kept.remove(failure);
        }
    }

    public synchronized long count() {
        return count;
    }

    public synchronized void throwIfAny() {
        if (count == 0) {
            return;
        }
        String headline =
                (count == 1 ? "a task failed, and its result was" : count + " tasks failed, and their results were")
                        + " never asked for";
        List<TaskFailure> shown =
                kept.stream().limit(MOST_SHOWN).map(failed -> failed.failure).toList();
        if (shown.isEmpty()) {
            throw new OffloadException(headline);
        }
        TaskFailedException first = shown.get(0).toException(headline + ": ");
        shown.stream().skip(1).forEach(other -> first.addSuppressed(other.toException("")));
        throw first;
    }
}
