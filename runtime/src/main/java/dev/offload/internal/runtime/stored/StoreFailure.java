package dev.offload.internal.runtime.stored;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.values.ValueException;
import org.jspecify.annotations.Nullable;

/** A store could not take or give a value. That is never the fault of the task that met it. */
public final class StoreFailure extends RuntimeException {
    /** More in a row, with no value made in between, mean that a node cannot keep a store alive. */
    public static final int MOST_FRUITLESS_LOSSES = 16;

    private final transient @Nullable LocatedValue missing;
    private final boolean stopsRun;

    /** {@code read} is null for a write. */
    public StoreFailure(ValueException cause, @Nullable LocatedValue read, boolean stopsRun) {
        super(cause.getMessage(), cause);
        missing = read != null && cause.kind() == ValueException.Kind.VALUE_LOST ? read : null;
        this.stopsRun = stopsRun;
    }

    /** For a failure after which trying again would be of no use. */
    public static StoreFailure lasting(ValueException cause, @Nullable LocatedValue read) {
        return new StoreFailure(cause, read, read == null || cause.kind() != ValueException.Kind.VALUE_LOST);
    }

    /** What ends the run. */
    public static OffloadException stop(String message) {
        return new OffloadException(message + (message.endsWith(".") ? "" : ".") + " The run can be resumed.");
    }

    /** Where a value was looked for in vain, if that is what has happened. */
    public @Nullable LocatedValue missing() {
        return missing;
    }

    /** Whether a disk is full, or no store can be had. */
    public boolean stopsRun() {
        return stopsRun;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
