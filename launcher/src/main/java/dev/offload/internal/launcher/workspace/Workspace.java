package dev.offload.internal.launcher.workspace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Room;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.common.launch.TemporaryFolders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;

/**
 * The private temporary folders of one command, and the cleaner: a shell that waits on a pipe from this process, and
 * cleans up if this process is killed.
 */
public final class Workspace implements AutoCloseable {
    /** Each line that it reads is the process id of the current mpiexec, or empty for none. */
    private static final String CLEANER = """
        trap '' HUP INT TERM USR1 USR2
        host_pid_file=$1 live_dir_file=$2
        shift 2
        while read -r line; do mpiexec=$line; done
        if [[ -n $mpiexec ]]; then kill -KILL "$mpiexec" $(<"$host_pid_file"); sleep 1; fi
        while read -r live; do rm -rf "$live"; done <"$live_dir_file"
        while read -r lease; do rm -f "$lease"; done <"$1/store-leases"
        rm -rf "$@"
        """;

    private static final String CLEANER_NAME = "offload-cleaner";

    private final Path parent = TemporaryFolders.best();
    private final Path root = makeRoot(parent);
    private final LaunchFolder launch = new LaunchFolder(root);
    private final Optional<Path> sharedMemory = makeSharedFolder();
    private final SpaceReserve room = new SpaceReserve(root);
    private final Process cleaner;

    public Workspace() throws IOException {
        Files.createDirectory(launch.temporary());
        Files.createFile(launch.file(LaunchFolder.Fact.HOST_PID));
        launch.add(LaunchFolder.Fact.SUPERVISOR_PID, ProcessHandle.current().pid());
        List<String> command = new ArrayList<>(List.of("bash", "-c", CLEANER, CLEANER_NAME));
        command.add(launch.file(LaunchFolder.Fact.HOST_PID).toString());
        command.add(launch.file(LaunchFolder.Fact.LIVE_DIR).toString());
        command.add(root.toString());
        sharedMemory.ifPresent(folder -> command.add(folder.toString()));
        cleaner = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private static Path makeRoot(Path parent) throws IOException {
        if (Room.freeIn(parent) < Room.LEAST_TEMPORARY_BYTES) {
            throw new OffloadException(Room.describeFullTemporary(parent));
        }
        return Files.createTempDirectory(parent, "offload-");
    }

    private static Optional<Path> makeSharedFolder() {
        try {
            return Optional.of(Files.createTempDirectory(Room.SHARED_MEMORY, "offload-"));
        } catch (IOException missingOrFull) {
            return Optional.empty();
        }
    }

    /** Those of the commands that run on this node now. A folder alone could be the remains of a power cut. */
    static Stream<LaunchFolder> liveLaunches() {
        return ProcessHandle.allProcesses()
                .map(process -> List.of(process.info().arguments().orElse(new String[0])))
                .filter(words -> words.size() > 5 && words.get(2).equals(CLEANER_NAME))
                .map(words -> new LaunchFolder(Path.of(words.get(5))));
    }

    public LaunchFolder launch() {
        return launch;
    }

    /** What to tell the user, if the temporary folder may be why a launch has ended, and would end the next. */
    public Optional<String> lackOfRoom() {
        return room.hasRunOut() ? Optional.of(Room.describeFullTemporary(parent)) : Optional.empty();
    }

    /** New ones, because a child of an earlier host may still hold the old. */
    public void makePipes(int hosts, boolean withInput) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("mkfifo"));
        for (int host = 0; host < hosts; host++) {
            for (LaunchFolder.Pipe pipe : LaunchFolder.Pipe.values()) {
                if (pipe != LaunchFolder.Pipe.IN || (withInput && host == 0)) {
                    Files.deleteIfExists(launch.pipe(pipe, host));
                    command.add(launch.pipe(pipe, host).toString());
                }
            }
        }
        Process mkfifo = new ProcessBuilder(command).redirectErrorStream(true).start();
        String complaint = new String(mkfifo.getInputStream().readAllBytes(), UTF_8);
        if (mkfifo.waitFor() != 0) {
            throw new IOException("named pipes cannot be made in " + root + " ("
                    + complaint.lines().findFirst().orElse("mkfifo failed") + "). Name another folder in TMPDIR.");
        }
    }

    /** For the files behind shared windows, which stay if a process is killed while it makes one. */
    public Optional<Path> sharedMemory() {
        return sharedMemory;
    }

    public Path writeJavaArguments(List<String> arguments) {
        try {
            return Files.writeString(root.resolve("java-arguments"), JvmFlags.argumentFile(arguments));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void setCurrentMpiexec(Optional<Long> pid) {
        try {
            cleaner.getOutputStream().write((pid.map(String::valueOf).orElse("") + "\n").getBytes(US_ASCII));
            cleaner.getOutputStream().flush();
        } catch (IOException cleanerIsGone) {
            // It matters only if this process is killed too.
        }
    }

    @Override
    public void close() {
        room.close();
        launch.read(LaunchFolder.Fact.STORE_LEASES).forEach(lease -> StoreProcesses.end(Path.of(lease)));
        cleaner.destroyForcibly().onExit().join();
        try {
            // Not FileUtils, which opens what it deletes, and so hangs on a named pipe.
            PathUtils.deleteDirectory(root);
        } catch (IOException inUseOrReadOnly) {
            FileUtils.deleteQuietly(root.toFile());
        }
        sharedMemory.ifPresent(folder -> FileUtils.deleteQuietly(folder.toFile()));
    }
}
