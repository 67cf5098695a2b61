package dev.offload.internal.cli.standby;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.settings.Setting;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A standby that watches a scripted lease. */
class StandbyWaitTest {
    @TempDir
    Path temp;

    private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
    private final RunRequest request = new RunRequest("out", "Survey");
    private Epochs epochs;

    @BeforeEach
    void nameTheFolder() {
        epochs = new Epochs(temp.resolve("run"));
        request.settings.put(Setting.DIR, epochs.run().toString());
    }

    @Test
    void withoutARunItGivesUpAndLeavesNothing() throws Exception {
        request.settings.put(Setting.START_TIMEOUT, "10ms");

        assertThat(start().get()).isEqualTo(new Standby.Ended(ExitStatus.RESUMABLE));
        assertThat(errors.toString(UTF_8)).contains("no run has shown itself");
        assertThat(temp).isEmptyDirectory();
    }

    @ParameterizedTest
    @EnumSource(Lease.State.class)
    void aLeaseThatAnEarlierCommandHasLeftCountsForNothing(Lease.State state) throws Exception {
        request.settings.put(Setting.START_TIMEOUT, "100ms");
        Disk.createPrivateFolder(epochs.folder());
        write(state, 0, List.of());

        assertThat(start().get()).isEqualTo(new Standby.Ended(ExitStatus.RESUMABLE));
        assertThat(epochs.current()).isZero();
    }

    @Test
    void itEndsWithTheStatusOfARunThatHasFailed() throws Exception {
        Future<Standby.Outcome> standby = start();
        write(Lease.State.ENDED, 3, List.of(""));

        assertThat(standby.get()).isEqualTo(new Standby.Ended(3));
    }

    @Test
    void itsOwnFreshDoesNotCount() throws Exception {
        request.settings.put(Setting.FRESH, "true");
        Future<Standby.Outcome> standby = start();
        write(Lease.State.RUNNING, 0, List.of());

        assertThat(standby.get()).isInstanceOf(Standby.TookOver.class);
        assertThat(epochs.current()).isOne();
        assertThat(request.resolveSettings().isOn(Setting.FRESH)).isFalse();
    }

    @Test
    void anotherCommandIsRefusedWithWhatDiffers() throws Exception {
        Future<Standby.Outcome> standby = start();
        request.arguments.add("secret");
        write(Lease.State.RUNNING, 0, List.of());

        assertThatThrownBy(standby::get).hasMessageContaining("in the program's arguments. Start it");
        assertThat(epochs.folder().resolve("lease-0")).content().doesNotContain("secret");
    }

    @Test
    void aProgramThatNamesItsOwnFolderIsRefused() throws Exception {
        Future<Standby.Outcome> standby = start();
        write(Lease.State.RUNNING, 0, List.of("runtime-2/host-1", "../own"));

        assertThatThrownBy(standby::get).hasMessageContaining("names its own folder, " + temp.resolve("own"));
    }

    @Test
    void aLeaseThatIsHalfWrittenIsNone() throws IOException {
        Files.createDirectories(epochs.folder());
        write(Lease.State.ENDED, 3, List.of());
        Path file = epochs.folder().resolve("lease-0");
        assertThat(Lease.read(epochs, 0)).isPresent();

        Files.writeString(file, Files.readString(file).replace("ENDED", "RUNNI"));
        assertThat(Lease.read(epochs, 0)).isEmpty();
    }

    /** Returns once it is watching. */
    private Future<Standby.Outcome> start() throws IOException, InterruptedException {
        CountDownLatch watching = new CountDownLatch(1);
        PrintStream err = new PrintStream(errors, true, UTF_8) {
            @Override
            public void println(String line) {
                super.println(line);
                watching.countDown();
            }
        };
        FutureTask<Standby.Outcome> outcome = new FutureTask<>(new Standby(request, Duration.ofMillis(1), err)::await);
        Daemons.start("standby", outcome);
        assertThat(watching.await(30, TimeUnit.SECONDS)).isTrue();
        return outcome;
    }

    private void write(Lease.State state, int status, List<String> opened) throws IOException {
        Map<String, String> command = CommandDigest.of(request, request.resolveSettings());
        new Lease("n1", "beat", state, status, command, false, opened, List.of()).write(epochs, 0);
    }
}
