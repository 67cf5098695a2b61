package dev.offload.internal.values.core;

import java.io.IOException;

/** A holder has answered that it lacks the value. Nothing else is wrong with it. */
public final class NotHeldException extends IOException {
    public NotHeldException() {
        super("it does not have it");
    }
}
