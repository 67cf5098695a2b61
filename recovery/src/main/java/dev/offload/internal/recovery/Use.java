package dev.offload.internal.recovery;

/**
 * What a task does with one resident. A version is one value of a resident, and never changes.
 *
 * @param from the version that the resident had at the call
 * @param to the version that the task makes, or {@link #NOTHING}
 * @param reads whether the task needs the value of {@code from}
 * @param mapped whether it reads that from a file which its node shares, and not from a copy on its rank
 */
public record Use(long from, long to, boolean reads, boolean mapped) {
    public static final long NOTHING = 0;

    public boolean writes() {
        return to != NOTHING;
    }
}
