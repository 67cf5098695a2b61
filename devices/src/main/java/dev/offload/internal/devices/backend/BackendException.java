package dev.offload.internal.devices.backend;

import static java.util.Objects.requireNonNull;

/** A back end's failure that the shared code acts on. Users get a {@code DeviceException} in its place. */
public final class BackendException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Reason {
        /** The call may succeed once memory has been freed. */
        FULL,
        /** This device cannot run the variant, but may run another. */
        UNSUITED,
        /** The code is wrong, and will be so the next time. */
        BAD_CODE
    }

    private final Reason reason;

    public BackendException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
