package dev.offload.internal.runtime.codec.bytes;

import java.nio.file.Path;

/** Hears of all that may name a file, at any depth of the values that a codec decodes. */
public interface NameListener {
    /** A {@code Path} or a {@code File}, but not the path of an {@code InputFile}. */
    void onPath(Path path);

    /** Returns false if the text was of no use. */
    boolean onText(String text);

    default void onInputFile(Path path) {}
}
