package dev.offload.internal.runtime.host;

import dev.offload.OffloadException;

/** The run would mix old inputs with new. It has no stack, because no line of the program is at fault. */
public final class Refusal extends OffloadException {
    /** Takes a line that says what has changed, and one that says how to go on. */
    public Refusal(String change, String remedy) {
        super(change + "\n" + remedy);
        setStackTrace(new StackTraceElement[0]);
    }
}
