package dev.offload.internal.recovery;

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

    static final long SAVED = Long.MAX_VALUE;

    final long id;
    long bytes;
    /** False until its writer has first completed. */
    boolean written;

    /** Those that need the value: handles, unfinished tasks and reads. Ranks keep copies only while there are any. */
    int users;
    /** Those that only need to be able to get it back, such as the lineage of later versions. */
    int heirs;
    /** The unfinished tasks that only read it, for which the next writer waits. */
    int readers;

    /** Null if the host has it for good: it is a resident's first value, or stored. */
    @Nullable
    Lineage lineage;
    /** What its resident goes back to if its writer fails. */
    @Nullable
    Version fallback;
    /** Why it can no longer be had. */
    @Nullable
    Payload spoiledBy;
    /** When the oldest work began that only a replay could bring back. */
    long unsavedSinceNanos = SAVED;

    final List<Rank> holders = new ArrayList<>(1);
    boolean onHost;

    @Nullable
    Rank fetchingFrom;

    @Nullable
    Rank arrivingAt;
    /** A task is changing that rank's copy in place. */
    @Nullable
    Rank consumedOn;

    Progress delivery = Progress.NONE;
    Progress store = Progress.NONE;
    Progress map = Progress.NONE;
    /** A task, or the program, waits for it to reach the host. */
    boolean awaitedOnHost;

    long storeAskedAtNanos;

    /** Tasks that go back to the queue when anything here changes. */
    final List<TaskNode> parked = new ArrayList<>(0);

    Version(long id, long bytes) {
        this.id = id;
        this.bytes = bytes;
    }

    boolean isOn(Rank rank) {
        return rank != consumedOn && holders.contains(rank);
    }

    @Nullable
    Rank anyHolder() {
        for (Rank holder : holders) {
            if (holder != consumedOn) {
                return holder;
            }
        }
        return null;
    }

    boolean isLost() {
        return !onHost && fetchingFrom == null && anyHolder() == null;
    }
}
