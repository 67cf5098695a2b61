package dev.offload.internal.run.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A file beside a host's journal that stays until the program has succeeded. The journal cannot say that: it is closed
 * before {@code main} has done its last work, such as writing the results.
 */
public final class PendingMark {
    static final String NAME = "program-pending";

    private PendingMark() {}

    /** Returns the file. */
    public static Path set(Path hostFolder) throws IOException {
        return Files.write(fileOf(hostFolder), new byte[0]);
    }

    public static boolean isSet(Path hostFolder) {
        return Files.exists(fileOf(hostFolder));
    }

    private static Path fileOf(Path hostFolder) {
        return RunFolder.journalOf(hostFolder).resolve(NAME);
    }
}
