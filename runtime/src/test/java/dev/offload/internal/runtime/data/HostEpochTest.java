package dev.offload.internal.runtime.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.run.folder.Takeover;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A host that is about to replace a file, of whose task a standby's copy may lack the record. */
class HostEpochTest {
    private Takeover takeover;
    private HostEpoch host;

    @BeforeEach
    void holdTheFirstEpoch(@TempDir Path run, @TempDir Path facts) throws IOException {
        Epochs epochs = new Epochs(run);
        Files.createDirectory(epochs.folder());
        takeover = new Takeover(epochs, 0);
        LaunchFolder launch = new LaunchFolder(facts);
        launch.add(LaunchFolder.Fact.EPOCH, run);
        launch.add(LaunchFolder.Fact.EPOCH, 0);
        host = new HostEpoch(launch);
    }

    @Test
    void cancelsATakeoverThatHasMadeItsCopy() throws IOException {
        assertThat(takeover.attempt(() -> {
                    host.requireNoTakeoverUnderWay();
                    return true;
                }))
                .isFalse();
    }

    @Test
    void isStoppedByOneThatHasSucceeded() throws IOException {
        assertThat(takeover.attempt(() -> true)).isTrue();

        assertThatThrownBy(host::requireNoTakeoverUnderWay).hasMessageContaining("a standby has taken over");
    }
}
