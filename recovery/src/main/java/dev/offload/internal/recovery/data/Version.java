package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One value of a resident: who needs it, where it is, and how to make it again. */
final class Version {
    /** How far something has got that the host does with its copy. */
    enum Progress {
        NONE,
        ASKED,
        UNDER_WAY,
        DONE
    }

    static final long STORED = Long.MAX_VALUE;

    final long id;
    long bytes;
    /** False until its writer has first completed. */
    boolean written;

    /** Those that need the value: handles, unfinished tasks and reads. Ranks keep copies only while there are any. */
    int users;
    /** Those that only need to be able to get it back, such as the lineage of later versions. */
    int pins;
    /** The unfinished tasks that only read it, for which the next writer waits. */
    int readers;

    /** Null if the host has it for good: it is a resident's first value, or stored. */
    @Nullable
    Lineage lineage;
    /** What its resident goes back to if its writer fails. */
    @Nullable
    Version fallback;
    /** The exception because of which it can no longer be had. */
    @Nullable
    Payload givenUpFor;
    /** When the oldest work began that only a rebuild could bring back. */
    long unstoredSinceNanos = STORED;

    final List<Rank> holders = new ArrayList<>(1);
    boolean onHost;

    @Nullable
    Rank fetchingFrom;

    @Nullable
    Rank arrivingAt;
    /** It is changing its rank's copy in place. */
    @Nullable
    Attempt changedBy;

    Progress delivery = Progress.NONE;
    Progress store = Progress.NONE;
    Progress map = Progress.NONE;
    /** A task, or the program, waits for it to reach the host. */
    boolean awaitedOnHost;

    long storeAskedAtNanos;

    /** Tasks that go back to the queue when anything here changes. */
    final List<PendingTask> parked = new ArrayList<>(0);

    Version(long id, long bytes) {
        this.id = id;
        this.bytes = bytes;
    }

    boolean isOn(Rank rank) {
        return !isChangingOn(rank) && holders.contains(rank);
    }

    boolean isChangingOn(Rank rank) {
        return changedBy != null && changedBy.rank == rank;
    }

    @Nullable
    Rank anyHolder() {
        for (Rank holder : holders) {
            if (!isChangingOn(holder)) {
                return holder;
            }
        }
        return null;
    }

    boolean isLost() {
        return !onHost && fetchingFrom == null && anyHolder() == null;
    }
}
