package dev.offload.internal.values.process;

import static dev.offload.internal.values.Samples.BLOCK;
import static dev.offload.internal.values.Samples.assertFaults;
import static dev.offload.internal.values.Samples.assertSame;
import static dev.offload.internal.values.Samples.bytes;
import static dev.offload.internal.values.Samples.contentOf;
import static dev.offload.internal.values.Samples.failureOf;
import static dev.offload.internal.values.Samples.get;
import static dev.offload.internal.values.Samples.put;
import static dev.offload.internal.values.Samples.until;
import static dev.offload.internal.values.ValueException.Kind.NO_STORE;
import static dev.offload.internal.values.ValueException.Kind.STORE_LOST;
import static dev.offload.internal.values.ValueException.Kind.VALUE_LOST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.values.Heard;
import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.ValueView;
import dev.offload.internal.values.ValueWriter;
import dev.offload.internal.values.Workload;
import dev.offload.internal.values.setup.ProcessIdentity;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.setup.UnlinkedFile;
import dev.offload.internal.values.wire.FrameWriter;
import dev.offload.internal.values.wire.Handshake;
import dev.offload.internal.values.wire.Role;
import dev.offload.internal.values.wire.Welcome;
import dev.offload.internal.values.wire.Wire;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real stores and signals. The nodes are names on this machine, and the host's is "a". */
@Timeout(90)
class ProcessStoresTest {
    private static final int BUDGET = 16 * BLOCK;
    private static final long PATIENT_MILLIS = 30_000;

    @TempDir
    Path folder;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();
    private final List<ProcessHandle> processes = new ArrayList<>();
    private ProcessIdentity owner = ProcessIdentity.of(ProcessHandle.current().pid());
    private String hostNode = "";
    private String spillFolder = "spill";
    private long timeoutMillis = PATIENT_MILLIS;
    private long graceMillis = PATIENT_MILLIS;
    private StoreSpec spec;
    private Stores stores;
    private Heard heard;

    @AfterEach
    void leavesNothing() throws Exception {
        for (AutoCloseable closeable : toClose) {
            closeable.close();
        }
        StoreProcesses.end(spec.lease());
        assertThat(spec.folderOn("a").getParent())
                .isDirectoryNotContaining("glob:**/" + spec.lease().getFileName() + "*");
        until(() -> processes.stream().noneMatch(ProcessStoresTest::isRunning));
    }

    @Test
    void racingClientsStartOneStoreThatIsPrivateAndDoesSeededWork() throws Exception {
        start();
        assertThat(spec.folderOn("a")).doesNotExist();
        List<CompletableFuture<ValueStore>> racers = Stream.generate(() -> nodeStore("a"))
                .limit(4)
                .map(racer -> CompletableFuture.supplyAsync(racer::get, job -> new Thread(job).start()))
                .toList();
        ValueStore store = stores.local();
        assertThat(racers).allMatch(racer -> racer.join().address().equals(store.address()));
        assertThat(store.address().port()).isZero();
        assertThat(Files.getPosixFilePermissions(spec.folderOn("a")))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        Path process = Path.of("/proc/" + processOn("a").pid());
        assertThat(Files.readString(process.resolve("cmdline"))).doesNotContain(spec.token());
        assertThat(Files.readSymbolicLink(process.resolve("fd/1"))).hasFileName("store-a.log");
        assertThat(ProcessHandle.current().descendants()).noneMatch(StoreProcesses::includes);

        Workload.run(store, 300);
        heard.until(() -> heard.usage(store.address()).equals(new StoreUsage(BUDGET, 0, 0, 0, 0, 0)));
        assertThat(folder.resolve("spill")).isEmptyDirectory();
    }

    @Test
    void aKeptBufferFaultsAlsoAfterItsBlocksAreReusedAndACollection() throws IOException {
        start();
        // Interrupts must close neither a socket nor a file.
        Thread.currentThread().interrupt();
        ValueStore store = stores.local();
        ValueBuffer buffer = store.allocate(new byte[8], BUDGET - 8);
        DoubleBuffer keptResult = buffer.bytes().slice(BLOCK, BLOCK).asDoubleBuffer();
        ValueRef first = buffer.seal();
        ValueView view = store.view(first, 8, BUDGET - 8, Sources.NONE);
        ByteBuffer keptInput = view.bytes().slice(BLOCK, BLOCK);
        view.close();
        store.discard(first);
        ValueRef second = put(store, bytes(1, BUDGET));
        assertThat(Thread.interrupted()).isTrue();
        buffer = null;
        view = null;
        System.gc();

        try (ValueView other = store.view(second, 0, BUDGET, Sources.NONE)) {
            assertFaults(() -> keptResult.put(0, new double[100]));
            assertFaults(() -> keptInput.getLong(0));
            assertSame(contentOf(other.bytes()), bytes(1, BUDGET));
        }
    }

    @Test
    void aStoppedClientHoldsUpNobodyAndAKilledOneLeavesNothing() throws Exception {
        start();
        ValueStore store = stores.local();
        ValueRef pinned = put(store, bytes(1, 8 * BLOCK));
        Process client = new ProcessBuilder(
                        JvmFlags.javaCommand(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        HalfWriter.class.getName(),
                        folder.resolve("spec").toString(),
                        "" + pinned.id(),
                        "" + pinned.length(),
                        "" + pinned.checksum())
                .start();
        toClose.add(client::destroyForcibly);
        assertThat(client.inputReader(UTF_8).readLine()).isEqualTo("holding");
        stop(client.toHandle());

        stores.ordersTo(store.address()).free(pinned.id());
        ValueRef other = put(store, bytes(2, 4 * BLOCK));
        assertSame(get(store, other, Sources.NONE), bytes(2, 4 * BLOCK));
        assertThat(heard.usage(store.address())).isEqualTo(new StoreUsage(BUDGET, BUDGET, 4 * BLOCK, 0, 0, 0));

        client.destroyForcibly();
        heard.until(() -> heard.usage(store.address()).memoryBytes() == 0);
        assertThat(heard.list(store.address())).containsExactly(other);
    }

    @Test
    void valuesOutliveTheHostAndADyingHolderAndEndWithTheRun() throws IOException {
        hostNode = "127.0.0.1";
        start();
        ValueStore b = nodeStore("b").get();
        ValueStore c = nodeStore("c").get();
        byte[] bytes = bytes(1, 3 * BUDGET + 5);
        ValueRef value = put(b, bytes);
        Path file = folder.resolve("value");
        stores.ordersTo(b.address()).writeBehind(value, file);
        stores.ordersTo(c.address()).prefetch(value, 0, value.length(), Sources.of(b.address()));
        heard.until(() -> heard.written.contains(value) && heard.fetched.contains(value));

        stores.close();
        startHost();
        assertThat(stores.inherited()).containsExactlyInAnyOrder(b.address(), c.address());
        stores.ordersTo(b.address()).dieAt(StoreStep.SERVE);
        assertThat(heard.list(b.address())).containsExactly(value);
        Sources sources = new Sources(List.of(b.address(), c.address()), new SavedCopy.WrittenBehind(file));
        assertSame(get(stores.local(), value, sources), bytes);
        heard.until(() -> heard.lost.contains(b.address()));
        assertThat(heard.usage(stores.local().address()).fetchedBytes()).isEqualTo(bytes.length);

        stores.ordersTo(c.address()).keepOnly(new long[0]);
        assertThat(heard.list(c.address())).isEmpty();
        assertThat(get(c, value, BUDGET, 2, sources)).containsExactly(bytes[BUDGET], bytes[BUDGET + 1]);
        stores.ordersTo(c.address()).prefetch(value, 0, 1, Sources.of(b.address()));
        heard.until(() -> !heard.failures.isEmpty());
        assertThat(heard.failures.get(0).kind()).isEqualTo(VALUE_LOST);

        List<ProcessHandle> left = List.of(processOn("a"), processOn("c"));
        stores.endOnClose();
        stores.close();
        assertThat(spec.lease()).doesNotExist();
        until(() -> left.stream().noneMatch(ProcessStoresTest::isRunning));
    }

    @Test
    void aStoppedHolderIsPassedOverAndReportedAndThenReplacedByItsClient() throws Exception {
        hostNode = "127.0.0.1";
        timeoutMillis = 2000;
        start();
        ValueStore a = stores.local();
        NodeStore onB = nodeStore("b");
        ValueStore b = onB.get();
        ValueRef value = put(b, bytes(1, 4 * BLOCK));
        Path file = folder.resolve("value");
        stores.ordersTo(b.address()).writeBehind(value, file);
        heard.until(() -> heard.written.contains(value));
        stop(processOn("b"));
        // It gives up after two timeouts, and the others after one.
        CompletableFuture<?> ownClient =
                CompletableFuture.runAsync(() -> failureOf(STORE_LOST, () -> put(b, new byte[1])));

        assertSame(
                get(a, value, new Sources(List.of(b.address()), new SavedCopy.WrittenBehind(file))),
                bytes(1, 4 * BLOCK));
        heard.until(() -> heard.lost.contains(b.address()));
        assertThat(heard.lostCauses).containsExactly("it has been silent for 2000 ms");
        ownClient.join();
        assertThat(onB.get().address()).isNotEqualTo(b.address());
    }

    @Test
    void bothEndsMustHaveTheTokenAndItIsNeverSent() throws Exception {
        hostNode = "127.0.0.1";
        start();
        StoreAddress store = stores.local().address();
        assertThatThrownBy(() -> new Handshake("wrong").connect(store, PATIENT_MILLIS))
                .isInstanceOf(EOFException.class);
        try (Wire wire = new Handshake(spec.token()).connect(store, PATIENT_MILLIS)) {
            assertThat(Welcome.ask(wire, FrameWriter.of(Role.PROBE)).address()).isEqualTo(store);
        }

        try (ServerSocket other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            StoreAddress notAStore =
                    new StoreAddress(1, "b", other.getInetAddress().getHostAddress(), other.getLocalPort());
            stores.ordersTo(notAStore);
            try (Socket caller = other.accept()) {
                caller.getOutputStream().write(new byte[64]);
                byte[] sent = caller.getInputStream().readAllBytes();
                assertThat(sent).hasSize(64);
                assertThat(new String(sent, UTF_8)).doesNotContain(spec.token());
            }
            heard.until(() -> heard.lost.contains(notAStore));
            assertThat(heard.lostCauses).containsExactly("the other end lacks the run's token");
        }
    }

    @Test
    void aStoreThatIsKilledWithItsKeeperIsReplacedAndTheNextEndsWithItsOwner() throws IOException {
        Process supervisor = new ProcessBuilder("cat").start();
        toClose.add(supervisor::destroyForcibly);
        owner = ProcessIdentity.of(supervisor.pid());
        start();
        StoreAddress first = stores.local().address();
        stores.ordersTo(first);
        ProcessHandle store = processOn("a");
        store.parent().orElseThrow().destroyForcibly();
        store.destroyForcibly();
        heard.until(() -> heard.lost.contains(first) && !isRunning(store));
        until(() -> !stores.local().address().equals(first));

        supervisor.destroyForcibly();
        awaitEndOn("a");
    }

    @Test
    void aStoreOnAnotherNodeEndsWithoutCallersOrWithItsLease() throws IOException {
        owner = new ProcessIdentity("another machine", 1, "1");
        graceMillis = 1000;
        start();
        stores.local();
        NodeStore leaving = nodeStore("b");
        leaving.get();
        leaving.close();
        awaitEndOn("b");
        assertThat(isRunning(processOn("a"))).isTrue();

        Files.delete(spec.lease());
        awaitEndOn("a");
        until(() -> catchThrowable(stores::local) != null);
        assertThat(failureOf(NO_STORE, stores::local)).hasMessageContaining("the run has ended");
    }

    @Test
    void aSpillFolderThatCannotBeMadeIsNamed() throws IOException {
        spillFolder = "spec/spill";
        start();

        assertThat(failureOf(NO_STORE, stores::local))
                .hasMessageContainingAll(folder.resolve(spillFolder).toString(), "spill-dir");
    }

    @Test
    @Tag("soak")
    void aValueMayExceedTwoGibibytes() throws IOException {
        start();
        ValueStore store = stores.local();
        byte[] piece = bytes(1, 1 << 20);
        ValueWriter writer = store.write();
        for (int i = 0; i < 2100; i++) {
            piece[0] = (byte) i;
            writer.write(piece);
        }
        ValueRef value = writer.seal();

        assertThat(value.length()).isEqualTo(2100L << 20);
        assertSame(get(store, value, 2099L << 20, piece.length, Sources.NONE), piece);
        try (ValueView view = store.view(value, 100L << 20, 2000 << 20, Sources.NONE)) {
            assertThat(view.bytes().slice(1999 << 20, piece.length)).isEqualTo(ByteBuffer.wrap(piece));
        }
    }

    private void start() throws IOException {
        Path lease = Files.createFile(
                folder.resolve(StoreProcesses.LEASE_PREFIX + Long.toHexString(UnlinkedFile.randomNumber())));
        spec = new StoreSpec(
                lease,
                "the-secret-token",
                owner,
                hostNode,
                BUDGET,
                1,
                List.of(folder.resolve(spillFolder)),
                folder,
                timeoutMillis,
                PATIENT_MILLIS,
                graceMillis);
        spec.write(folder.resolve("spec"));
        startHost();
    }

    private void startHost() throws IOException {
        stores = new ProcessStores(folder.resolve("spec"), folder.resolve("addresses"), "a");
        heard = new Heard(stores);
        toClose.add(stores);
    }

    private NodeStore nodeStore(String node) {
        NodeStore store = new ProcessNodeStore(folder.resolve("spec"), node);
        toClose.add(store);
        return store;
    }

    private ProcessHandle processOn(String node) throws IOException {
        ProcessHandle store = ProcessHandle.of(Long.parseLong(
                        Files.readSymbolicLink(spec.folderOn(node).resolve("pid"))
                                .toString()))
                .orElseThrow();
        processes.addAll(List.of(store, store.parent().orElseThrow()));
        return store;
    }

    private void awaitEndOn(String node) {
        until(() -> !Files.exists(spec.folderOn(node)));
    }

    private static boolean isRunning(ProcessHandle process) {
        return !ProcessIdentity.of(process.pid()).start().isEmpty();
    }

    /** Its threads run on for a moment after the signal. */
    private static void stop(ProcessHandle process) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
        until(() -> {
            try (DirectoryStream<Path> threads =
                    Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/task"))) {
                for (Path thread : threads) {
                    if (!Files.readString(thread.resolve("stat")).contains(") T ")) {
                        return false;
                    }
                }
                return true;
            } catch (IOException aThreadHasEnded) {
                return false;
            }
        });
    }
}
