package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.internal.common.launch.ExitStatus;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs with a small file system, which is mounted where only they can see it. */
class RoomTest {
    private static final int LENGTH = 400_000;
    private static final String RUN = "offload run --dir run -cp \"$TESTS\" ";

    @RegisterExtension
    final Shell shell = new Shell();

    @Offload
    static long[] doubled(long[] values) {
        return LongStream.of(values).map(value -> 2 * value).toArray();
    }

    @Offload
    @Gang(2)
    static long summed() throws MPIException {
        long[] values = LongStream.range(0, LENGTH).toArray();
        Intracomm gang = MPI.COMM_WORLD;
        gang.allReduce(values, LENGTH, MPI.LONG, MPI.SUM);
        return values[LENGTH - 1];
    }

    /** Each value is larger than a ring, and so passes through all of its pages. */
    static final class LargeValues {
        public static void main(String[] args) {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                RoomTestTasks tasks = RoomTestTasks.on(runtime);
                assertThat(tasks.summed().join()).containsOnly(2L * (LENGTH - 1));
                var results = IntStream.range(0, 12)
                        .mapToObj(i ->
                                tasks.doubled(LongStream.range(i, i + LENGTH).toArray()))
                        .toList();
                for (int i = 0; i < results.size(); i++) {
                    long[] expected = doubled(LongStream.range(i, i + LENGTH).toArray());
                    assertThat(Arrays.equals(results.get(i).join(), expected)).isTrue();
                }
            }
        }
    }

    /** Fills the temporary folder and dies, as does a process that then touches a mapped file there. */
    static final class Filler {
        public static void main(String[] args) throws Exception {
            System.out.println("launched");
            Path folder = Path.of(System.getenv("TMPDIR"));
            try (OutputStream file = Files.newOutputStream(folder.resolve("filler"))) {
                while (true) {
                    file.write(new byte[4096]);
                }
            } catch (IOException full) {
                Waits.signal("KILL", ProcessHandle.current());
            }
        }
    }

    @Test
    void ranksAndGangsThatFindNoSharedMemoryUseTcp() throws Exception {
        String errors = withSmall("/dev/shm", "11m", 0, RUN + "-n 3 " + quoted(LargeValues.class))
                .errorsWithoutProgress();
        assertThat(errors.lines()).hasSize(2);
        assertThat(errors).startsWith("offload: /dev/shm is short of room").contains("no losses");
    }

    @Test
    void aTemporaryFolderThatIsFullIsNamedBeforeAnyLaunchAndByTheDoctor() throws Exception {
        String full = "the temporary folder " + shell.folder().resolveSibling("tmp") + " has run out of room";
        Shell.Command both = withSmall(
                "\"$TMPDIR\"",
                "64k",
                1,
                "mount -t tmpfs -o size=12m none /dev/shm; ! " + RUN + quoted(Filler.class) + "; offload doctor");
        assertThat(both.errors()).startsWith("offload: " + full).hasLineCount(1);
        assertThat(both.output())
                .doesNotContain("launched")
                .containsPattern("FAILED +temporary +" + full)
                .containsPattern("note +/dev/shm .* enough for 1 rank or 0 members");
    }

    @Test
    void oneThatFillsIsNamedAndNoSecondLaunchIsTried() throws Exception {
        Shell.Command run = withSmall("\"$TMPDIR\"", "8m", ExitStatus.IO_ERROR, RUN + quoted(Filler.class));
        assertThat(run.output()).isEqualTo("launched\n");
        assertThat(run.errors()).contains("has run out of room", "TMPDIR").doesNotContain("\tat ");
    }

    private Shell.Command withSmall(String folder, String size, int status, String line) throws Exception {
        String unshare = "unshare --mount $( ((EUID == 0)) || echo --user --map-root-user) ";
        assumeTrue(shell.start(unshare + "true").status() == 0, "mount namespaces cannot be made here");
        Files.writeString(
                shell.folder().resolve("script"),
                "export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1\n"
                        + "mount -t tmpfs -o size=%s none %s\n%s\n".formatted(size, folder, line));
        return shell.run(status, unshare + "bash -e script");
    }

    private static String quoted(Class<?> program) {
        return "'" + program.getName() + "'";
    }
}
