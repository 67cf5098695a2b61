package dev.offload.internal.run.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.run.files.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The folder of a run with several hosts. It holds their number, and for each a {@link RunFolder} of its own. */
public final class HostFolders {
    static final String COUNT = "host-count";

    private HostFolders() {}

    public static Path of(Path run, HostShare host) {
        return host.count() == 1 ? run : run.resolve("host-" + host.index());
    }

    /**
     * For host 0, before any host opens its folder. Each journal holds one host's part of the work, so they are of no
     * use to another number of hosts.
     */
    public static void arrange(Path run, int hosts, boolean fresh) {
        try {
            if (hosts == 1 && !Files.exists(run.resolve(COUNT))) {
                return;
            }
            int earlier = countIn(run);
            if (earlier != 0 && earlier != hosts && !fresh) {
                throw new OffloadException("the run in " + run + " was started with " + describe(earlier)
                        + ", and cannot be resumed with " + describe(hosts) + ". Use --host-processes " + earlier
                        + " (mpiexec -n " + earlier + "), or start over with --fresh.");
            }
            try (FolderLock lock = FolderLock.on(run)) {
                if (earlier != hosts) {
                    discard(run, earlier, lock);
                    setCount(run, hosts);
                }
            }
        } catch (IOException e) {
            throw new OffloadException("the run's folder " + run + " cannot be used: " + e, e);
        }
    }

    /** 0 for a new run. */
    static int countIn(Path run) throws IOException {
        Path file = run.resolve(COUNT);
        if (!Files.exists(file)) {
            return Files.exists(RunFolder.journalOf(run)) ? 1 : 0;
        }
        String count = new String(Files.readAllBytes(file), UTF_8).strip();
        if (!count.matches("[1-9]\\d{0,5}")) {
            throw new OffloadException(file + " should hold the number of hosts that the run was started with."
                    + " Put that in it, or name a new folder with --dir.");
        }
        return Integer.parseInt(count);
    }

    private static void discard(Path run, int hosts, FolderLock held) throws IOException {
        if (hosts == 1) {
            RunFolder.clear(held);
            return;
        }
        for (int host = 0; host < hosts; host++) {
            Path folder = of(run, new HostShare(host, hosts));
            try (FolderLock lock = FolderLock.on(folder)) {
                RunFolder.clear(lock);
                Files.delete(lock.file());
            }
            // Unless the user keeps files of their own in it.
            folder.toFile().delete();
        }
    }

    private static void setCount(Path run, int hosts) throws IOException {
        if (hosts == 1) {
            Files.delete(run.resolve(COUNT));
            return;
        }
        Path draft = Files.writeString(run.resolve(COUNT + ".new"), hosts + "\n");
        Disk.sync(draft);
        Files.move(draft, run.resolve(COUNT), StandardCopyOption.ATOMIC_MOVE);
    }

    private static String describe(int hosts) {
        return hosts == 1 ? "1 host" : hosts + " hosts";
    }
}
