package dev.offload.internal.runtime;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import dev.offload.spi.TaskSubmitter;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Loads what hosts and ranks load as they start, for the launcher's class-data archive. It writes to its working folder,
 * and needs no MPI.
 */
public final class ArchiveWarmup implements TaskInvoker {
    private static final TaskMethod ECHO = new TaskMethod(
            ArchiveWarmup.class,
            0,
            "ArchiveWarmup.echo",
            "ArchiveWarmup.echo(Object)",
            0,
            TaskOptions.none().withRetries(0).withMaxRankDeaths(1).withKeepResult(true));

    record Sample(int number, String text, List<double[]> values) {}

    public static void main(String[] args) throws IOException {
        // The second run resumes the first.
        runTasks(1);
        runTasks(2);
        useWhatProcessesUse();
        for (String jar : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            loadOwnClasses(jar);
        }
    }

    @Override
    public @Nullable Object invoke(int index, TaskContext context, @Nullable Object[] arguments) {
        return arguments[0];
    }

    private static void runTasks(int count) {
        try (OffloadRuntime runtime =
                OffloadRuntime.builder().ranks(1).dir(Path.of("run")).start()) {
            for (int i = 0; i < count; i++) {
                Task<Object> small = echo(runtime, new Sample(i, "", List.of(new double[1])));
                Task<Object> large = echo(runtime, new long[200_000]);
                echo(runtime, Input.all(List.of(small, large))).join();
            }
        }
    }

    private static Task<Object> echo(OffloadRuntime runtime, Object value) {
        return TaskSubmitter.of(runtime).submit(ECHO, TaskOptions.none(), new Object[] {value});
    }

    private static void useWhatProcessesUse() throws IOException {
        try (Selector selector = Selector.open();
                SocketChannel unconnected = SocketChannel.open()) {
            unconnected.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            selector.selectNow();
        }
        new SecureRandom().nextBytes(new byte[1]);
        var unusedFlags = ManagementFactory.getRuntimeMXBean().getInputArguments();
        var unusedCount = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
        var unusedExit = ProcessHandle.current().parent().map(ProcessHandle::onExit);
    }

    /** Without initializing them, which for the bindings would start MPI. */
    private static void loadOwnClasses(String jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar)) {
            zip.stream()
                    .map(ZipEntry::getName)
                    .filter(name ->
                            name.endsWith(".class") && (name.startsWith("dev/offload/") || name.startsWith("mpi/")))
                    .forEach(name -> load(name.replace(".class", "").replace('/', '.')));
        }
    }

    private static void load(String className) {
        try {
            Class.forName(className, false, ArchiveWarmup.class.getClassLoader());
        } catch (ClassNotFoundException | LinkageError needsWhatIsNotHere) {
            // Then it is not archived.
        }
    }
}
