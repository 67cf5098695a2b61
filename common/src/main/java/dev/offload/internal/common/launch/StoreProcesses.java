package dev.offload.internal.common.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * How the processes of a node's value store are found, spared and ended. The scripts of the keepers and of the cleaner
 * know these names too.
 *
 * <p>A host's stores have a lease: an empty file in its folder. They end when that is deleted. On each node their
 * socket is in a private folder that is named after it.
 */
public final class StoreProcesses {
    /** The process name of a store's keeper, which is the parent of its JVM. */
    public static final String KEEPER_NAME = "offload-store";

    public static final String LEASE_PREFIX = "offload-store-";

    private static final int MOST_POLLS = 1000;
    private static final long POLL_NANOS = 2_000_000;

    private StoreProcesses() {}

    /** It takes no pages of shared memory. That is the one place that is sure to be local, and has a short path. */
    public static Path folderOf(Path lease, String node) {
        return parent().resolve(lease.getFileName() + "-" + node);
    }

    public static boolean isKeeper(long pid) {
        return read("/proc/" + pid + "/comm").equals(KEEPER_NAME + "\n");
    }

    /** Whether it is a store or its keeper, which must outlive whoever has adopted them. */
    public static boolean includes(ProcessHandle process) {
        return isKeeper(process.pid())
                || process.parent().filter(parent -> isKeeper(parent.pid())).isPresent();
    }

    /** Ends the stores of a lease: those on this machine before it returns, and the others in a moment. */
    public static void end(Path lease) {
        lease.toFile().delete();
        String prefix = lease.getFileName() + "-";
        File[] folders = parent().toFile().listFiles((parent, name) -> name.startsWith(prefix));
        for (File folder : Objects.requireNonNullElse(folders, new File[0])) {
            for (int poll = 0; poll < MOST_POLLS && folder.exists(); poll++) {
                boolean starting = !Files.isSymbolicLink(folder.toPath().resolve("pid"));
                if (!kill(folder.toPath()) && !starting) {
                    remove(folder);
                }
                LockSupport.parkNanos(POLL_NANOS);
            }
            remove(folder);
        }
    }

    /** False if no store runs in the folder. */
    public static boolean kill(Path folder) {
        try {
            long pid =
                    Long.parseLong(Files.readSymbolicLink(folder.resolve("pid")).toString());
            // The number may be another process's by now.
            return read("/proc/" + pid + "/cmdline").contains(folder.toString())
                    && ProcessHandle.of(pid).map(ProcessHandle::destroyForcibly).orElse(false);
        } catch (IOException | NumberFormatException none) {
            return false;
        }
    }

    private static void remove(File folder) {
        if (!Files.isSymbolicLink(folder.toPath())) {
            for (String name : new String[] {"socket", "memory", "pid", "lock", ""}) {
                new File(folder, name).delete();
            }
        }
    }

    private static Path parent() {
        return Files.isWritable(Room.SHARED_MEMORY) ? Room.SHARED_MEMORY : Path.of("/tmp");
    }

    /** Not through a channel, which fails on a thread that was interrupted. */
    private static String read(String file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
