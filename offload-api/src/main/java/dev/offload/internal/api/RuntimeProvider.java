package dev.offload.internal.api;

import dev.offload.OffloadRuntime;
import dev.offload.internal.settings.Setting;
import java.util.Map;

/** The service through which the API finds the runtime. */
public interface RuntimeProvider {
    OffloadRuntime start(Map<Setting, String> fromBuilder);
}
