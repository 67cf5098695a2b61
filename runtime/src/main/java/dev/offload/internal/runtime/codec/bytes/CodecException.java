package dev.offload.internal.runtime.codec.bytes;

import org.jspecify.annotations.Nullable;

/**
 * A value could not be encoded or decoded. The message is a phrase that names the innermost offending type, such as "a
 * java.lang.Thread (in field worker of com.x.Job) cannot be serialized: ...".
 */
public final class CodecException extends RuntimeException {
    CodecException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
