package dev.offload.internal.launcher;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offload.internal.launch.LaunchFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The private temporary folders of one command, and a janitor: a shell that waits on a pipe from this process, and
 * cleans up if this process is killed.
 */
final class Workspace implements AutoCloseable {
    /** Each line that it reads is the process id of the current mpiexec, or empty for none. */
    private static final String JANITOR = """
            trap '' HUP INT TERM USR1 USR2
            host_pid_file=$1 live_dir_file=$2
            shift 2
            while read -r line; do mpiexec=$line; done
            if [[ -n $mpiexec ]]; then kill -KILL "$mpiexec" $(<"$host_pid_file"); sleep 1; fi
            while read -r live; do rm -rf "$live"; done <"$live_dir_file"
            rm -rf "$@"
            """;

    private static final String JANITOR_NAME = "offload-janitor";
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    private final Path root = Files.createTempDirectory("offload-");
    private final LaunchFolder launch = new LaunchFolder(root);
    private final Optional<Path> sharedMemory = Files.isWritable(SHARED_MEMORY)
            ? Optional.of(Files.createTempDirectory(SHARED_MEMORY, "offload-"))
            : Optional.empty();
    private final Process janitor;

    Workspace() throws IOException {
        Files.createDirectory(temporary());
        Files.createFile(launch.file(LaunchFolder.Fact.HOST_PID));
        List<String> command = new ArrayList<>(List.of("bash", "-c", JANITOR, JANITOR_NAME));
        command.add(launch.file(LaunchFolder.Fact.HOST_PID).toString());
        command.add(launch.file(LaunchFolder.Fact.LIVE_DIR).toString());
        command.add(root.toString());
        sharedMemory.ifPresent(folder -> command.add(folder.toString()));
        janitor = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    /** Those of the commands that run on this node now. A folder alone could be the remains of a power cut. */
    static Stream<LaunchFolder> liveLaunches() {
        return ProcessHandle.allProcesses()
                .map(process -> List.of(process.info().arguments().orElse(new String[0])))
                .filter(words -> words.size() > 5 && words.get(2).equals(JANITOR_NAME))
                .map(words -> new LaunchFolder(Path.of(words.get(5))));
    }

    LaunchFolder launch() {
        return launch;
    }

    /** For mpiexec's session folders, which it leaves when it is killed, and the ranks' scratch. */
    Path temporary() {
        return root.resolve("tmp");
    }

    /** For the files behind shared windows, which stay if a process is killed while it makes one. */
    Optional<Path> sharedMemory() {
        return sharedMemory;
    }

    /** In the syntax of the java command's @-files. */
    Path writeJavaArguments(List<String> arguments) {
        Stream<String> quoted = arguments.stream()
                .map(word -> word.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r"))
                .map(word -> '"' + word + '"');
        try {
            return Files.write(root.resolve("java-arguments"), quoted.toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void setCurrentMpiexec(Optional<Long> pid) {
        try {
            janitor.getOutputStream().write((pid.map(String::valueOf).orElse("") + "\n").getBytes(US_ASCII));
            janitor.getOutputStream().flush();
        } catch (IOException janitorIsGone) {
            // It matters only if this process is killed too.
        }
    }

    @Override
    public void close() {
        janitor.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(root.toFile());
        sharedMemory.ifPresent(folder -> FileUtils.deleteQuietly(folder.toFile()));
    }
}
