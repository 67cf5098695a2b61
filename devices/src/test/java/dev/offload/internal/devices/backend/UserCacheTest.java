package dev.offload.internal.devices.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserCacheTest {
    @Test
    void whatOthersCanWriteToIsRefused(@TempDir Path root) throws IOException {
        UserCache cache = UserCache.in(root, "kernels");
        cache.write("a.ptx", new byte[] {1});
        assertThat(cache.read("a.ptx")).containsExactly(1);

        Files.setPosixFilePermissions(root.resolve("kernels/a.ptx"), PosixFilePermissions.fromString("rw-rw-rw-"));
        assertThatThrownBy(() -> cache.read("a.ptx")).hasMessageContaining("other users can write");
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThatThrownBy(() -> UserCache.in(root, "natives")).hasMessageContaining("other users can write");
    }
}
