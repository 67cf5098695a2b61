package dev.offload.internal.devices;

import dev.offload.DeviceKind;
import java.nio.file.Path;
import java.util.Map;

/** Finds and opens a rank's device. */
public final class Devices {
    private Devices() {}

    /** Opens the node's device of that kind whose number is {@code slot} modulo their count. */
    @SuppressWarnings("DoNotCallSuggester")
    public static RankDevice open(DeviceKind kind, int slot) throws NoDeviceException {
        throw new NoDeviceException(kind + ": this build has no back end for it");
    }

    /** The variables to add to a rank's environment, so that PoCL leaves the JVM's signals alone. */
    public static Map<String, String> rankEnvironment(Path javaHome, Map<String, String> inherited) {
        return Map.of();
    }
}
