package dev.offload.internal.cli.doctor;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.nodes.Uplink;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.runtime.process.setup.RankCommand;
import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.ValueWriter;
import dev.offload.internal.values.process.ProcessNodeStore;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The part of the {@link Probe} that times both paths between the host and a rank: MPI's, and the one between stores. */
final class NetworkProbe {
    private static final int ROUND_TRIPS = 51;
    /** Few enough to travel in a task's message, and so through MPI. */
    private static final int MESSAGE_BYTES = 60_000;

    private static final int MIB = 1 << 20;
    /** A slow network gets only the first two. The last comes twice, because code is slow at its first use. */
    private static final int[] SIZES = {MIB, 4 * MIB, 32 * MIB, 32 * MIB};

    private static final long ENOUGH_NANOS = 400_000_000;
    private static final int MOST_TURN_POLLS = 400;
    private static final long TURN_POLL_MILLIS = 50;

    record Held(ValueRef value, StoreAddress store) {}

    private final NetworkProbeTasks tasks;
    private final String specFile;
    private final Settings settings = Settings.resolve(Map.of(), System.getProperties(), System.getenv());
    private final boolean onHostNode = ThisNode.isNamed(settings.nodes().get(0).name());

    private NetworkProbe(OffloadRuntime runtime, Path runFolder) throws IOException {
        tasks = NetworkProbeTasks.on(runtime);
        try (DirectoryStream<Path> live = Files.newDirectoryStream(runFolder, RunFolder.LIVE_PREFIX + "*")) {
            specFile =
                    live.iterator().next().resolve(RankCommand.STORE_SPEC_FILE).toString();
        }
    }

    static void run(OffloadRuntime runtime, Path folder, Consumer<Finding> tell)
            throws IOException, InterruptedException {
        NetworkProbe probe = new NetworkProbe(runtime, folder.resolve(Probe.RUN_FOLDER));
        Closeable turn = awaitTurn(folder.resolveSibling("turn"));
        try (turn) {
            tell.accept(probe.timeMessages());
            tell.accept(probe.timeStores());
        }
    }

    @Offload
    static String interfaceToward(String host) throws IOException {
        return Uplink.routeTo(InetAddress.getByName(host)).map(Uplink::toString).orElse("an unknown interface");
    }

    @Offload
    static int length(byte[] message) {
        return message.length;
    }

    @Offload
    static Held put(String specFile, int bytes) {
        byte[] block = new byte[MIB];
        new SplittableRandom().nextBytes(block);
        try (NodeStore store = new ProcessNodeStore(Path.of(specFile), ThisNode.name());
                ValueWriter writer = store.get().write()) {
            for (int written = 0; written < bytes; written += MIB) {
                writer.write(block);
            }
            return new Held(writer.seal(), store.get().address());
        }
    }

    /** Returns the nanoseconds that it took. The store compares the checksums. */
    @Offload
    static long fetch(String specFile, Held held) {
        try (NodeStore store = new ProcessNodeStore(Path.of(specFile), ThisNode.name())) {
            ValueStore values = store.get();
            long start = System.nanoTime();
            values.view(held.value, 0, (int) held.value.length(), Sources.of(held.store))
                    .close();
            return System.nanoTime() - start;
        }
    }

    private Finding timeMessages() {
        long[] nanos = IntStream.range(0, ROUND_TRIPS)
                .mapToLong(bytes -> timeCalls(1, bytes))
                .sorted()
                .toArray();
        String roundTrip =
                String.format(Locale.ROOT, "a task's round trip takes %.2f ms", nanos[ROUND_TRIPS / 2] / 1e6);
        if (onHostNode) {
            return Check.NETWORK.ok("within this node: " + roundTrip);
        }
        String path = settings.network() + ", on "
                + tasks.interfaceToward(RankCommand.hostAddress(settings)).join();
        return Check.NETWORK.ok(path + ": " + roundTrip + ", and small arguments go at "
                + bestRate(bytes -> timeCalls(bytes / MESSAGE_BYTES, MESSAGE_BYTES)));
    }

    private long timeCalls(int count, int bytes) {
        byte[] message = new byte[bytes];
        long start = System.nanoTime();
        List<Task<Integer>> calls =
                IntStream.range(0, count).mapToObj(i -> tasks.length(message)).toList();
        calls.forEach(Task::join);
        return System.nanoTime() - start;
    }

    private Finding timeStores() {
        try {
            if (onHostNode) {
                tasks.fetch(specFile, put(specFile, MIB)).join();
                return Check.TRANSFER.ok("a large value passes through this node's store");
            }
            return Check.TRANSFER.ok("large values go from the host at "
                    + bestRate(
                            bytes -> tasks.fetch(specFile, put(specFile, bytes)).join()) + ", and to it at "
                    + bestRate(
                            bytes -> fetch(specFile, tasks.put(specFile, bytes).join())));
        } catch (TaskFailedException e) {
            return failedTransfer(e.remoteMessage());
        } catch (ValueException e) {
            return failedTransfer(e.getMessage());
        }
    }

    private static Finding failedTransfer(@Nullable String cause) {
        return Check.TRANSFER.failed("a large value did not pass between the stores: " + cause
                + "\nA store needs flock and setsid. " + NodeCheck.NETWORK_REMEDY);
    }

    private static String bestRate(IntToLongFunction nanosFor) {
        double best = 0;
        for (int bytes : SIZES) {
            long nanos = nanosFor.applyAsLong(bytes);
            best = Math.max(best, bytes * 1e3 / nanos);
            if (nanos > ENOUGH_NANOS && bytes > MIB) {
                break;
            }
        }
        return String.format(Locale.ROOT, best < 10 ? "%.1f MB/s" : "%.0f MB/s", best);
    }

    /** The probes of several nodes would share the host's link. One that hangs holds the others up only for a while. */
    private static Closeable awaitTurn(Path lock) throws IOException, InterruptedException {
        FileChannel channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            for (int poll = 0; poll < MOST_TURN_POLLS && channel.tryLock() == null; poll++) {
                Thread.sleep(TURN_POLL_MILLIS);
            }
        } catch (IOException noLocks) {
            // The figures may then be lower.
        }
        return channel;
    }
}
