package dev.offload.internal.recovery.state;

import dev.offload.internal.recovery.GangSpec;

/** What a gang's task carries from one gang to the next. */
public final class GangProgress {
    public final GangSpec spec;

    private int goal;
    private int askedSize;

    GangProgress(GangSpec spec) {
        this.spec = spec;
        goal = spec.preferred();
    }

    /** The size at which its next gang should start. */
    public int goal() {
        return goal;
    }

    /** The size that the task has last asked for, or 0. */
    public int askedSize() {
        return askedSize;
    }

    public void aimFor(int size) {
        goal = size;
    }

    public void onAskedFor(int size) {
        askedSize = size;
        goal = size;
    }
}
