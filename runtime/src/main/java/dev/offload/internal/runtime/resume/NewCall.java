package dev.offload.internal.runtime.resume;

import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import org.jspecify.annotations.Nullable;

/**
 * A call before it has an id.
 *
 * @param parent null if {@code main} made it
 * @param ofContent see {@link Seeds#ofContent}
 * @param occurrence how many equal calls its caller made before it
 */
public record NewCall(
        @Nullable Call parent,
        Key key,
        CalledMethod method,
        CallName name,
        CallOptions options,
        Arguments arguments,
        long ofContent,
        long occurrence) {}
