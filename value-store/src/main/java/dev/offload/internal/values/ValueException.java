package dev.offload.internal.values;

import static java.util.Objects.requireNonNull;

/** A failure of the stores, and never one of the task that met it. */
public final class ValueException extends RuntimeException {
    public enum Kind {
        /** Neither the store nor any source has the value intact. */
        VALUE_LOST,
        /** A disk is full or has failed. The message names the path. */
        DISK,
        /** The node's store has died or hangs, and its values are gone. Asking for it again starts another. */
        STORE_LOST,
        /** The node's store cannot be started. */
        NO_STORE
    }

    private final Kind kind;

    public ValueException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public ValueException(Kind kind, String message, Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
