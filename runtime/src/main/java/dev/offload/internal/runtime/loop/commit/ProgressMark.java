package dev.offload.internal.runtime.loop.commit;

/** Says, once, that this host has journalled something that a later start need not compute. */
public final class ProgressMark {
    private final Runnable onProgress;
    private boolean told;

    public ProgressMark(Runnable onProgress) {
        this.onProgress = onProgress;
    }

    /** For a step with such a record. */
    public void addTo(Step step) {
        if (!told) {
            step.then(this::tell);
        }
    }

    public void tell() {
        if (!told) {
            told = true;
            onProgress.run();
        }
    }
}
