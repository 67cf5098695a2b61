package dev.offload.internal.common.launch;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where scratch folders and other temporary files go. The JVM's own choice pays no heed to TMPDIR. */
public final class TemporaryFolders {
    private static volatile @Nullable Path ofSupervisor;

    private TemporaryFolders() {}

    /** The supervisor's folder is inside TMPDIR, and is removed even if the run is killed. */
    public static void prefer(Path folder) {
        ofSupervisor = folder;
    }

    /** The best first. Another node may lack some of them. */
    public static List<Path> candidates() {
        List<Path> folders = new ArrayList<>();
        for (Object folder :
                new Object[] {ofSupervisor, System.getenv("TMPDIR"), System.getProperty("java.io.tmpdir")}) {
            try {
                if (folder != null && !folder.toString().isEmpty()) {
                    folders.add(Path.of(folder.toString()).toAbsolutePath());
                }
            } catch (InvalidPathException notInThisLocale) {
                // Java cannot open it.
            }
        }
        return folders;
    }

    public static Path best() {
        return candidates().stream()
                .filter(folder -> Files.isDirectory(folder) && Files.isWritable(folder))
                .findFirst()
                .orElse(Path.of("/tmp"));
    }
}
