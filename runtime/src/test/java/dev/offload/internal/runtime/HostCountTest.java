package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.internal.run.folder.HostFolders;
import dev.offload.internal.run.folder.RunFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostCountTest {
    @TempDir
    @SuppressWarnings("NullAway.Init") // JUnit sets it.
    Path run;

    @Test
    void inProcessThereIsOneHostAndNoMpi() {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(1).start()) {
            assertThat(List.of(runtime.hostIndex(), runtime.hostCount())).containsExactly(0, 1);
            assertThatThrownBy(() -> runtime.withMpi(Object.class, Object::toString))
                    .isInstanceOf(OffloadException.class)
                    .hasMessageContaining("this run is in-process");
        }
    }

    @Test
    void aRunOfTwoHostsResumesWithTwoOrStartsOver() throws IOException {
        HostFolders.arrange(run, 2, false);
        RunFolder.open(run.resolve("host-1")).close();

        HostFolders.arrange(run, 2, false);
        assertThatThrownBy(() -> HostFolders.arrange(run, 3, false))
                .hasMessageContaining(
                        "started with 2 hosts, and cannot be resumed with 3 hosts. Use --host-processes 2");
        assertThatThrownBy(() -> runOneHost(false)).hasMessageContaining("cannot be resumed with 1 host.");

        runOneHost(true);
        assertThat(run.toFile().list()).containsOnly("journal", "logs", "class-path", "run.lock");
    }

    @Test
    void soDoesARunOfOne() {
        runOneHost(false);

        assertThatThrownBy(() -> HostFolders.arrange(run, 2, false)).hasMessageContaining("started with 1 host,");

        HostFolders.arrange(run, 2, true);
        assertThat(run.toFile().list()).containsOnly("host-count", "run.lock");
    }

    @Test
    void theFolderOfARunningHostIsNotDiscarded() throws IOException {
        HostFolders.arrange(run, 2, false);

        try (RunFolder running = RunFolder.open(run.resolve("host-1"))) {
            assertThatThrownBy(() -> HostFolders.arrange(run, 3, true)).hasMessageContaining("another host is running");
            assertThat(running.live()).exists();
        }
    }

    private void runOneHost(boolean fresh) {
        OffloadRuntime.builder().ranks(1).dir(run).fresh(fresh).start().close();
    }
}
