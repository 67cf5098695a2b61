package dev.offload.internal.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDirFactory;

/** Makes the {@code @TempDir} of a test that runs on a host where all nodes see it, and not in that node's own /tmp. */
final class SharedTempDirs implements TempDirFactory {
    static final String PARENT = "offload.test.temp-dirs";

    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
        return Files.createTempDirectory(
                Path.of(context.getConfigurationParameter(PARENT).orElseThrow()), "junit-");
    }
}
