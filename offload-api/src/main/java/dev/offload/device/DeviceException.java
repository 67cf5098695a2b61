package dev.offload.device;

import dev.offload.OffloadException;
import org.jspecify.annotations.Nullable;

/** A device could not do what was asked. If a kernel did not compile, the message holds the compiler's log. */
public class DeviceException extends OffloadException {
    private static final long serialVersionUID = 1;

    /** Creates an exception without a cause. */
    public DeviceException(String message) {
        super(message);
    }

    /** Creates an exception with a cause. */
    public DeviceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
