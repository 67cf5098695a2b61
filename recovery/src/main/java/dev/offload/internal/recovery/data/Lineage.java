package dev.offload.internal.recovery.data;

import java.util.ArrayList;
import java.util.List;

/** A writer that can be run again, and the versions that it would need. Its outputs share it. */
final class Lineage {
    final long task;
    final List<Version> inputs = new ArrayList<>(1);
    int holds;
    boolean rebuilding;

    Lineage(long task) {
        this.task = task;
    }
}
