package dev.offload;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file or a folder that a task reads. A resumed run matches the call by the content too, so a changed file is never answered
 * with an old result. The file itself does not travel: ranks must see it at the same path, and it must not change while the task
 * is outstanding.
 *
 * <p>A task may return one for its own {@linkplain TaskContext#outputFile output}. A task that takes that result runs once the
 * file is in place, and runs again when its writer does.
 */
public final class InputFile {
    private final Path path;

    private InputFile(Path path) {
        this.path = path;
    }

    /** Names a file or a folder. Its content is hashed when a task is called with it, or returns it. */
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
