package dev.offload.internal.api;

import dev.offload.OffloadRuntime;
import dev.offload.internal.settings.Settings;

/** The service through which the API finds the runtime. */
public interface RuntimeProvider {
    OffloadRuntime start(Settings settings);
}
