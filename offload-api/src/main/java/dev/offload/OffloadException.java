package dev.offload;

import org.jspecify.annotations.Nullable;

/** The run could not start, or cannot go on. The message names the cause. */
public class OffloadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates an exception without a cause. */
    public OffloadException(String message) {
        super(message);
    }

    /** Creates an exception with a cause. */
    public OffloadException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
