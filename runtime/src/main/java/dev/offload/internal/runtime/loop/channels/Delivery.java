package dev.offload.internal.runtime.loop.channels;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An attempt on its way to a rank.
 *
 * @param inputs what is small of the results of the tasks that it depends on
 * @param plan its packed {@link TaskPlan}, if it has one
 */
public record Delivery(
        AttemptEffect.Dispatch dispatch,
        Call call,
        Arguments arguments,
        List<Payload> inputs,
        @Nullable Payload plan,
        @Nullable Payload save,
        boolean checkReads) {

    public long bytes() {
        return arguments.plain().length()
                + (save == null ? 0 : save.length())
                + (plan == null ? 0 : plan.length())
                + lengthOf(inputs);
    }

    /** By index, because most tasks have none, and an iterator would be allocated for each. */
    private static long lengthOf(List<Payload> parts) {
        long bytes = 0;
        for (int i = 0; i < parts.size(); i++) {
            bytes += parts.get(i).length();
        }
        return bytes;
    }
}
