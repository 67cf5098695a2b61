package dev.offload.internal.common.launch;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheFolderTest {
    @Test
    void eachStepDownToTheFileCountsAndNothingAboveTheCache(@TempDir Path temp) throws IOException {
        Path cache = temp.resolve("cache");
        Path file = cache.resolve("classes/a.jsa");
        Files.setPosixFilePermissions(temp, PosixFilePermissions.fromString("rwxrwxrwx"));
        CacheFolder.requireSafe(cache, file);
        CacheFolder.create(file.getParent());
        Files.createFile(file);

        for (Path open : List.of(file, file.getParent(), cache)) {
            Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xrwx"));
            assertThatThrownBy(() -> CacheFolder.requireSafe(cache, file))
                    .hasMessageContainingAll("other users can write to " + open + ",", "OFFLOAD_CACHE");
            Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xr-x"));
            CacheFolder.requireSafe(cache, file);
        }
    }
}
