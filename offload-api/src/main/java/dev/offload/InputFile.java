package dev.offload;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A task's argument for a file that it reads. A resumed run matches the call by the file's content too, so a changed
 * file is never answered with an old result. The file itself does not travel: ranks must see it at the same path, and
 * it must not change while the task is outstanding.
 */
public final class InputFile {
    private final Path path;

    private InputFile(Path path) {
        this.path = path;
    }

    /** Names a file. Its content is hashed when a task is called with it. */
    public static InputFile of(Path path) {
        return new InputFile(path);
    }

    /** The path, as it was given. */
    public Path path() {
        return path;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof InputFile file && path.equals(file.path);
    }

    @Override
    public int hashCode() {
        return path.hashCode();
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
