package dev.offload.internal.cli.standby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.launch.Epochs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PresenceTest {
    @Test
    void aStandbyThatHasDiedNoLongerLimitsTheRunsSilence(@TempDir Path run) throws IOException {
        Epochs epochs = new Epochs(run);
        Files.createDirectories(epochs.folder());
        Presence.Reader reader = new Presence.Reader(epochs);
        try (Presence dead = new Presence(epochs, Duration.ofSeconds(2));
                Presence living = new Presence(epochs, Duration.ofSeconds(30))) {
            dead.renew();
            for (int read = 0; read < Presence.Reader.MOST_UNCHANGED_READS; read++) {
                living.renew();
                assertThat(reader.longestSilence()).contains(Duration.ofSeconds(2));
            }
            assertThat(reader.longestSilence()).contains(Duration.ofSeconds(30));
        }
    }
}
