package dev.offload.internal.runtime.process.setup;

import dev.offload.internal.common.launch.ShellVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The launcher's {@code children.c}, which a keeper preloads into itself and its JVM. */
final class ChildrenLibrary {
    private ChildrenLibrary() {}

    /** The places for the keeper to try: the cache, and a copy for nodes that do not see that. */
    static Stream<String> provideIn(Path live) throws IOException {
        String cached = System.getenv(ShellVariables.LIBRARY);
        if (cached == null || !Files.exists(Path.of(cached))) {
            return Stream.empty();
        }
        Path copy = Files.copy(Path.of(cached), live.resolve("children.so"));
        // LD_PRELOAD is split at spaces and colons.
        return Stream.of(cached, copy.toString()).filter(path -> !path.matches("(?s).*[\\s:].*"));
    }
}
