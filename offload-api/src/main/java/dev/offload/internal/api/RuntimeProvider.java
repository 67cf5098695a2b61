package dev.offload.internal.api;

import dev.offload.OffloadException;
import dev.offload.OffloadExecutor;
import dev.offload.OffloadRuntime;
import dev.offload.internal.settings.Setting;
import java.util.Map;
import java.util.ServiceLoader;

/** The service through which the API finds the runtime. */
public interface RuntimeProvider {
    static RuntimeProvider find() {
        return ServiceLoader.load(RuntimeProvider.class, RuntimeProvider.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new OffloadException("offload-runtime is not on the class path. Add that"
                        + " dependency, or what `offload classpath` prints."));
    }

    OffloadRuntime start(Map<Setting, String> fromBuilder);

    /** Starts a runtime that only the executor can reach. */
    OffloadExecutor startExecutor();
}
