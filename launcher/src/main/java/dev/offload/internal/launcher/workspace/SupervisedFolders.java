package dev.offload.internal.launcher.workspace;

import dev.offload.internal.common.launch.LaunchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tells that a run is live although no host holds its folder: between two launches, or two runtimes of a program. */
public final class SupervisedFolders {
    private SupervisedFolders() {}

    /** Whether a supervisor that still runs on this node has had a host in one of these folders. */
    public static boolean includeAny(List<Path> hostFolders) {
        return Workspace.liveLaunches()
                .anyMatch(launch -> hostFolders.stream().anyMatch(folder -> hasOpened(launch, folder)));
    }

    private static boolean hasOpened(LaunchFolder launch, Path folder) {
        try {
            for (String opened : launch.read(LaunchFolder.Fact.OPENED_DIR)) {
                if (Files.exists(Path.of(opened)) && Files.isSameFile(Path.of(opened), folder)) {
                    return true;
                }
            }
            return false;
        } catch (IOException | UncheckedIOException justEnded) {
            return false;
        }
    }
}
