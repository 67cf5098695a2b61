package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.state.Rank;
import java.util.ArrayList;
import java.util.List;

/** The versions of which a task needs copies on its rank. */
public final class NeededCopies {
    final List<Version> versions;

    NeededCopies(List<Version> versions) {
        this.versions = versions;
    }

    /** The ranks that have any of them. One that has several comes several times. */
    public List<Rank> holders() {
        List<Rank> holders = new ArrayList<>();
        for (Version version : versions) {
            holders.addAll(version.holders);
        }
        return holders;
    }

    /** What would have to travel to the rank. Even an empty version counts for a byte. */
    public long bytesMissingOn(Rank rank) {
        long missing = 0;
        for (Version version : versions) {
            missing += version.isOn(rank) ? 0 : 1 + version.bytes;
        }
        return missing;
    }
}
