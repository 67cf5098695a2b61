package dev.offload.internal.scheduler.swf;

import java.io.IOException;

/** A line of a trace cannot be read. The message gives its number. */
public final class MalformedTraceException extends IOException {
    MalformedTraceException(String message) {
        super(message);
    }
}
