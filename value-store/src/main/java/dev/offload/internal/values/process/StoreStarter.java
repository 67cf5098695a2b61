package dev.offload.internal.values.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.values.server.StoreMain;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.wire.Wire;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Connects to a node's store, and starts it if there is none. Of those who try at once, the keeper's lock picks one. */
final class StoreStarter {
    private static final int TAKEN = 75;
    private static final long POLL_MILLIS = 4;

    /** How often to try again while another keeper has the folder, in case it is on its way out. */
    private static final long POLLS_BETWEEN_TRIES = 50;

    private static final List<String> JVM_FLAGS =
            List.of("-XX:+UseSerialGC", "-Xms8m", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData");

    private final Path specFile;
    private final StoreSpec spec;
    private final String node;
    private final Path log;

    StoreStarter(Path specFile, StoreSpec spec, String node) {
        this.specFile = specFile;
        this.spec = spec;
        this.node = node;
        log = spec.logs().resolve("store-" + node + ".log");
    }

    /** Throws if no store is listening. */
    static Wire connect(StoreSpec spec, String node) throws IOException {
        Wire wire = Wire.connect(spec.socketOn(node), spec.timeoutMillis());
        if (!wire.isToThisUser()) {
            wire.close();
            throw new IOException(spec.folderOn(node) + " belongs to another user");
        }
        return wire;
    }

    Wire connectOrStart() throws IOException {
        boolean started = false;
        boolean interrupted = false;
        try {
            for (long poll = 0; poll < spec.startMillis() / POLL_MILLIS; poll++) {
                try {
                    if (Files.exists(spec.folderOn(node).resolve("socket"))) {
                        return connect(spec, node);
                    }
                } catch (IOException notListening) {
                    // It is starting, or has died.
                }
                if (started && !Files.exists(spec.folderOn(node))) {
                    throw new IOException(lastWords());
                } else if (poll % POLLS_BETWEEN_TRIES == 0) {
                    started |= runKeeper();
                }
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MILLIS));
            }
            throw new IOException("it did not start within start-timeout; see " + log);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** False if another keeper has the folder. */
    private boolean runKeeper() throws IOException {
        if (Files.notExists(spec.lease())) {
            throw new IOException("the run has ended");
        }
        String folder = spec.folderOn(node).toString();
        // In a session of its own, so that no signal to a rank's or a terminal's group reaches it.
        List<String> command = new ArrayList<>(
                List.of("setsid", "bash", "-c", script(), StoreProcesses.KEEPER_NAME, folder, log.toString()));
        command.add(JvmFlags.javaCommand());
        command.addAll(JVM_FLAGS);
        command.add("-XX:ErrorFile=" + spec.logs().resolve("crash-%p.log"));
        command.addAll(List.of(
                "-cp",
                classPath(),
                StoreMain.class.getName(),
                specFile.toAbsolutePath().toString(),
                folder,
                node));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .keySet()
                .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "LD_PRELOAD", "BASH_ENV"));
        // A JVM uses SIGUSR2 itself, and crashes on the one that Slurm may send, unless it is given another.
        builder.environment().put("_JAVA_SR_SIGNUM", "39");
        Process keeper = builder.start();
        keeper.getOutputStream().close();
        if (keeper.onExit()
                .completeOnTimeout(keeper, spec.startMillis(), TimeUnit.MILLISECONDS)
                .join()
                .isAlive()) {
            keeper.destroyForcibly();
            throw new IOException("its keeper hangs");
        }
        if (keeper.exitValue() != 0 && keeper.exitValue() != TAKEN) {
            throw new IOException(lastWords());
        }
        return keeper.exitValue() == 0;
    }

    private String lastWords() {
        try (InputStream in = new FileInputStream(log.toFile())) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .reduce((earlier, later) -> later)
                    .orElse("it ended at once");
        } catch (IOException e) {
            return "its log cannot be read (" + e.getMessage() + ")";
        }
    }

    private static String script() throws IOException {
        try (InputStream in = requireNonNull(StoreStarter.class.getResourceAsStream("store-keeper.sh"))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Three small jars open faster than the program's class path. */
    private static String classPath() throws IOException {
        try {
            Set<String> entries = new LinkedHashSet<>();
            for (Class<?> type : List.of(StoreMain.class, Daemons.class, OffloadException.class)) {
                entries.add(Path.of(type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toURI())
                        .toString());
            }
            return String.join(File.pathSeparator, entries);
        } catch (URISyntaxException | RuntimeException e) {
            throw new IOException("Offload's own jars cannot be found: " + e, e);
        }
    }
}
