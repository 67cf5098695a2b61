package dev.offload.internal.runtime.rank.control;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offload.internal.common.launch.StoreProcesses;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows which attempt started each process below a rank, and kills those of an attempt that does not succeed. A rank
 * runs one thing at a time, so a process that is new belongs to what ran last, unless its parent has an owner.
 */
public final class ChildProcesses {
    public static final ChildProcesses NONE = new ChildProcesses(List::of);

    /** The owner of what lives as long as the rank. No attempt has this number. */
    public static final long RANK = 0;

    /** An attempt that is shorter cannot have started a process, and is spared the look. */
    private static final long SHORTEST_START_NANOS = 100_000;

    private static final long LONGEST_WAIT_NANOS = 2_000_000_000;

    private final Supplier<List<Long>> topmost;
    /** Parents come before their children. */
    private final Map<ProcessHandle, Long> owners = new LinkedHashMap<>();

    /** The folder of the keeper's thread. */
    private @Nullable File keeper;

    private long lastTraces;
    private String lastAdopted = "";
    private String lastProcessId = "";

    private ChildProcesses(Supplier<List<Long>> topmost) {
        this.topmost = topmost;
    }

    /** For a rank that is this JVM. Its keeper, the parent, adopts the orphans. */
    public static ChildProcesses ofProcess() {
        long self = ProcessHandle.current().pid();
        long keeper = ProcessHandle.current().parent().map(ProcessHandle::pid).orElse(self);
        ChildProcesses children = new ChildProcesses(() -> Stream.of(self, keeper)
                .flatMap(parent -> childrenOf(parent).stream())
                .filter(child -> child != self)
                .toList());
        children.keeper = new File("/proc/" + keeper + "/task/" + keeper);
        children.assignNew(RANK);
        children.lastTraces = children.tracesOfChildren();
        return children;
    }

    /** For a rank that is the calling thread. Orphans, and what other threads start, are out of its sight. */
    public static ChildProcesses ofThread() {
        try {
            File thread = Path.of("/proc/thread-self").toRealPath().toFile();
            return new ChildProcesses(() -> childrenOf(thread));
        } catch (IOException notLinux) {
            return NONE;
        }
    }

    /** As the rank ends. */
    public void killAll() {
        kill(RANK, owner -> true);
    }

    /** What it leaves running lives as long as the rank. Returns whether a child has begun or ended since the last time. */
    public boolean onSucceeded(long elapsedNanos) {
        if (elapsedNanos < SHORTEST_START_NANOS || !assignNew(RANK) || keeper == null) {
            return false;
        }
        long before = lastTraces;
        lastTraces = tracesOfChildren();
        return lastTraces != before;
    }

    /** For a command that has ended: all that it has left is with the keeper, which takes one look to find out. */
    public void killOrphans(long attempt) {
        String adopted = keeper == null ? "" : read(new File(keeper, "children"));
        if (!adopted.equals(lastAdopted)) {
            onFailed(attempt);
            lastAdopted = adopted;
        }
    }

    /** Returns once its processes are gone. */
    public void onFailed(long attempt) {
        kill(attempt, owner -> owner == attempt);
    }

    /** Before something else runs on the rank. Returns false if nothing has started on the node since the last time. */
    public synchronized boolean assignNew(long owner) {
        // The kernel's newest process id, which spares the search while nothing on the node starts.
        String load = read(new File("/proc/loadavg")).strip();
        String newest = load.substring(load.lastIndexOf(' ') + 1);
        boolean anyIsNew = !newest.equals(lastProcessId) || newest.equals("0");
        if (anyIsNew) {
            lastProcessId = newest;
            owners.keySet().removeIf(process -> !process.isAlive());
            assign(topmost.get(), owner);
        }
        return anyIsNew;
    }

    /** Again and again, because a process may start another as it is killed. */
    private synchronized void kill(long ownerOfNew, LongPredicate doomed) {
        long deadline = System.nanoTime() + LONGEST_WAIT_NANOS;
        while (System.nanoTime() - deadline < 0) {
            assignNew(ownerOfNew);
            List<ProcessHandle> left = owners.entrySet().stream()
                    .filter(entry -> doomed.test(entry.getValue()))
                    .map(Map.Entry::getKey)
                    .filter(ChildProcesses::isRunning)
                    .toList();
            if (left.isEmpty()) {
                return;
            }
            left.forEach(ProcessHandle::destroyForcibly);
            lastProcessId = "";
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** It changes with the children that live, and with the page faults of those that this process has waited for. */
    private synchronized long tracesOfChildren() {
        String stat = read(new File("/proc/self/stat"));
        return stat.isEmpty()
                ? 0
                : Long.parseLong(stat.substring(stat.lastIndexOf(')')).split(" ", 11)[9])
                        + owners.keySet().hashCode();
    }

    private void assign(List<Long> pids, long ownerOfNew) {
        for (long pid : pids) {
            ProcessHandle.of(pid)
                    .filter(process -> !StoreProcesses.isKeeper(pid))
                    .ifPresent(process -> assign(childrenOf(pid), owners.computeIfAbsent(process, key -> ownerOfNew)));
        }
    }

    /** The JDK would search all of the node's processes. */
    private static List<Long> childrenOf(long pid) {
        File[] threads = new File("/proc/" + pid + "/task").listFiles();
        List<Long> children = new ArrayList<>();
        for (File thread : Objects.requireNonNullElse(threads, new File[0])) {
            children.addAll(childrenOf(thread));
        }
        return children;
    }

    private static List<Long> childrenOf(File thread) {
        String pids = read(new File(thread, "children")).strip();
        return pids.isEmpty()
                ? List.of()
                : Stream.of(pids.split(" ")).map(Long::valueOf).toList();
    }

    /** False also for one that has ended, and that nobody has collected yet. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive()
                && !read(new File("/proc/" + process.pid() + "/stat")).matches("(?s).*\\) Z .*");
    }

    /** Not through a channel, which fails on a thread that was interrupted. */
    private static String read(File file) {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
