package dev.offload.internal.runtime.submission;

import dev.offload.OffloadException;

/** The run would mix old inputs with new. It has no stack, because no line of the program is at fault. */
public final class Refusal extends OffloadException {
    /** Takes the line that says what has changed. */
    public Refusal(String change) {
        super(change + "\nStart over with --fresh, or go on with the results so far with --keep-results.");
        setStackTrace(new StackTraceElement[0]);
    }
}
