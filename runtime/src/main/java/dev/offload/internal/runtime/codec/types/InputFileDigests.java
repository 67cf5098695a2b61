package dev.offload.internal.runtime.codec.types;

import dev.offload.internal.run.files.FolderDigest;
import dev.offload.internal.runtime.codec.bytes.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The content for which an {@code InputFile} stands when it is encoded. */
public final class InputFileDigests {
    private static final ThreadLocal<@Nullable Function<Path, @Nullable String>> PROMISED = new ThreadLocal<>();

    private InputFileDigests() {}

    /**
     * Until it is given null, this thread asks the function first, with an absolute path. An attempt knows what its output
     * files will hold before they are in place.
     */
    public static void promise(@Nullable Function<Path, @Nullable String> digests) {
        PROMISED.set(digests);
    }

    static String toWrite(Path path) {
        Function<Path, @Nullable String> digests = PROMISED.get();
        String promised =
                digests == null ? null : digests.apply(path.toAbsolutePath().normalize());
        return promised != null ? promised : onDisk(path);
    }

    static String onDisk(Path path) {
        try {
            return FolderDigest.ofFileOrFolder(path);
        } catch (NoSuchFileException e) {
            throw new Failure(path + " cannot be read (no such file)", e);
        } catch (AccessDeniedException e) {
            throw new Failure(path + " cannot be read (permission denied)", e);
        } catch (IOException e) {
            throw new Failure(path + " cannot be read (" + e.getMessage() + ")", e);
        }
    }
}
