package dev.offload.internal.runtime.host;

import dev.offload.DeviceKind;
import dev.offload.TaskOptions;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.runtime.wire.DeviceBits;
import dev.offload.internal.settings.Durations;
import java.util.Collections;
import java.util.List;

/** The options of a call, with nothing left unset. */
record CallOptions(TaskPolicy policy, boolean keepResult, String label, int devices) {
    CallOptions keepingResult() {
        return new CallOptions(policy, true, label, devices);
    }

    static CallOptions of(TaskOptions options) {
        long timeoutNanos = options.timeout()
                .map(timeout ->
                        Collections.min(List.of(timeout, Durations.LONGEST)).toNanos())
                .orElse(0L);
        return new CallOptions(
                new TaskPolicy(
                        options.retries().orElseThrow(), options.maxRankDeaths().orElseThrow(), timeoutNanos),
                options.keepResult().orElseThrow(),
                options.label().orElse(""),
                DeviceBits.of(options.device().orElse(DeviceKind.NONE)));
    }
}
