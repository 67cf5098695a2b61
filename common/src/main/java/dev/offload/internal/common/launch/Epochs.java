package dev.offload.internal.common.launch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Where a run's files are. Each takeover by a standby begins an epoch, with a folder of its own that is laid out like a
 * run's. Only the highest counts, so what the host of an earlier one still writes is never read. Epoch 0 is the run's folder
 * itself.
 */
public record Epochs(Path run) {
    public static final String FOLDER = "offload-standby";

    private static final String PREFIX = "epoch-";

    /** Holds the later epochs and the leases. It is there only once the run has had a standby. */
    public Path folder() {
        return run.resolve(FOLDER);
    }

    public Path folderOf(int epoch) {
        return epoch == 0 ? run : folder().resolve(PREFIX + epoch);
    }

    public Path currentFolder() {
        return folderOf(current());
    }

    /** It lists the folder, because an NFS client asks the server for that, and may remember that a name was missing. */
    public int current() {
        if (!Files.isDirectory(folder(), NOFOLLOW_LINKS)) {
            return 0;
        }
        try (Stream<Path> entries = Files.list(folder())) {
            return entries.map(entry -> entry.getFileName().toString())
                    .filter(name -> name.matches(PREFIX + "[1-9]\\d{0,8}"))
                    .mapToInt(name -> Integer.parseInt(name.substring(PREFIX.length())))
                    .max()
                    .orElse(0);
        } catch (NoSuchFileException deleted) {
            return 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
