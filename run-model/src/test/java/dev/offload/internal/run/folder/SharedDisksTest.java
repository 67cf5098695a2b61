package dev.offload.internal.run.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SharedDisksTest {
    @Test
    void aMountsTypeSaysWhetherItIsShared() {
        assertThat(List.of("nfs", "nfs4", "lustre", "gpfs", "beegfs", "fuse.sshfs"))
                .allMatch(SharedDisks::isSharedType);
        assertThat(List.of("ext4", "xfs", "tmpfs", "overlay", "fuseblk", "fuse.fuse-overlayfs"))
                .noneMatch(SharedDisks::isSharedType);
    }

    @Test
    void theSettingOverridesIt() {
        Path memory = Path.of("/dev/shm");

        assertThat(SharedDisks.localDiskFor(memory, "auto")).isEmpty();
        assertThat(SharedDisks.localDiskFor(memory, "local")).isEmpty();
        assertThat(SharedDisks.localDiskFor(memory, "shared")).isPresent();
    }
}
