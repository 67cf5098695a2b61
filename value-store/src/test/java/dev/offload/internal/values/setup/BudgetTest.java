package dev.offload.internal.values.setup;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetTest {
    @TempDir
    Path root;

    @Test
    void theMemoryIsTheLeastOfTheMachinesAndOfEveryCgroupAbove() throws IOException {
        write("proc/meminfo", "MemTotal:        1000 kB\nMemFree: 1 kB");
        assertThat(Budget.memoryUnder(root)).isEqualTo(1_024_000);

        write("proc/self/cgroup", "0::/job/step");
        write("sys/fs/cgroup/job/step/memory.max", "max");
        write("sys/fs/cgroup/job/memory.max", "5000");
        assertThat(Budget.memoryUnder(root)).isEqualTo(5000);

        write("proc/self/cgroup", "5:cpu:/job\n4:memory:/docker/hidden");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "3000");
        assertThat(Budget.memoryUnder(root)).isEqualTo(3000);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
