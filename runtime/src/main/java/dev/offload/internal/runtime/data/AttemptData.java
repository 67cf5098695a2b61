package dev.offload.internal.runtime.data;

import dev.offload.internal.recovery.Payload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt starts from, besides its arguments.
 *
 * @param versions those that the host sends with it
 * @param iteration that of the gang checkpoint; negative if there is none with arrays
 */
public record AttemptData(List<Payload> versions, @Nullable Payload save, int iteration) {
    public static final int NO_ITERATION = -1;
}
