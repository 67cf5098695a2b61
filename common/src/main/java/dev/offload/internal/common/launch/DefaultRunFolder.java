package dev.offload.internal.common.launch;

import java.nio.file.Path;
import java.util.UUID;

/** The folder of a run that names none. It is in the working folder, which all nodes see, and goes if the run succeeds. */
public final class DefaultRunFolder {
    private DefaultRunFolder() {}

    public static Path choose() {
        return Path.of("offload-run-" + UUID.randomUUID().toString().substring(0, 8));
    }

    public static String howToResume(Path folder) {
        return "the run's journal and logs are kept in " + folder + ". To resume it, add --dir " + folder;
    }
}
