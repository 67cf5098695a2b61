package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.testkit.ProcessTracker;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A user's shell in an empty folder. The test fails if a process, a temporary file or shared memory is left. */
final class Shell implements BeforeEachCallback, AfterEachCallback {
    static final Path CHECKOUT = Path.of(System.getProperty("checkout"));
    private static final long LIMIT_SECONDS = 300;

    final ProcessTracker processes = new ProcessTracker();
    private Path root;
    private Set<String> filesBefore;

    /** A command that may still be running. */
    record Command(Process process, Path out, Path err) {
        int status() throws InterruptedException {
            assertThat(process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS))
                    .as("ended in time")
                    .isTrue();
            return process.exitValue();
        }

        Command assertStatus(int expected) throws InterruptedException, IOException {
            assertThat(status())
                    .as("the status, after:%n%s%s", output(), errors())
                    .isEqualTo(expected);
            return this;
        }

        String output() throws IOException {
            return Files.readString(out);
        }

        String errors() throws IOException {
            return Files.readString(err);
        }

        /** Whether a run lasts long enough for a line of progress depends on the machine. */
        String errorsWithoutProgress() throws IOException {
            return errors().replaceAll("(?m)^offload: [\\d,]+/[\\d,]+ done, .*\n", "");
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        root = Files.createTempDirectory("offload-shell-");
        Files.createDirectory(folder());
        Files.createDirectory(root.resolve("tmp"));
        filesBefore = commonFiles();
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        try {
            processes.assertNoneLeft();
            assertThat(root.resolve("tmp")).isEmptyDirectory();
            assertThat(commonFiles()).isSubsetOf(filesBefore);
        } finally {
            // Not FileUtils, which opens what it deletes, and so hangs on a named pipe.
            PathUtils.deleteDirectory(root);
        }
    }

    /** The working folder. Its name has a space in it. */
    Path folder() {
        return root.resolve("my work");
    }

    /** In the line, {@code $TESTS} is the class path of these tests. */
    Command start(String line) throws IOException {
        Path out = Files.createTempFile(root, "out", "");
        Path err = Files.createTempFile(root, "err", "");
        // A build tool may have been started with SIGINT ignored, and its children would inherit that.
        ProcessBuilder builder = new ProcessBuilder("env", "--default-signal=INT", "bash", "-ec", line)
                .directory(folder().toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(processes.variables());
        builder.environment().put("TESTS", System.getProperty("java.class.path"));
        builder.environment().put("TMPDIR", root.resolve("tmp").toString());
        builder.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment()
                .merge("PATH", System.getProperty("java.home") + "/bin", (path, java) -> java + ":" + path);
        Process process = builder.start();
        process.getOutputStream().close();
        return new Command(process, out, err);
    }

    Command run(int expectedStatus, String line) throws IOException, InterruptedException {
        return start(line).assertStatus(expectedStatus);
    }

    /** Shared memory, and ours in the JVM's temporary folder, which pays no heed to TMPDIR. */
    private static Set<String> commonFiles() {
        return Stream.concat(
                        Stream.of(new File("/dev/shm").list()),
                        Stream.of(FileUtils.getTempDirectory().list()).filter(name -> name.startsWith("offload-")))
                .collect(Collectors.toSet());
    }
}
