package dev.offload.internal.runtime.data;

import dev.offload.internal.recovery.Payload;
import org.jspecify.annotations.Nullable;

/**
 * What a gang's member starts from, besides its arguments.
 *
 * @param iteration that of the gang checkpoint; negative if there is none with arrays
 */
public record MemberStart(@Nullable Payload save, int iteration) {
    public static final int NO_ITERATION = -1;
}
