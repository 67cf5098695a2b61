package dev.offload.internal.values.embedded;

import static dev.offload.internal.values.Samples.BLOCK;
import static dev.offload.internal.values.Samples.assertSame;
import static dev.offload.internal.values.Samples.bytes;
import static dev.offload.internal.values.Samples.failureOf;
import static dev.offload.internal.values.Samples.get;
import static dev.offload.internal.values.Samples.put;
import static dev.offload.internal.values.Samples.until;
import static dev.offload.internal.values.ValueException.Kind.DISK;
import static dev.offload.internal.values.ValueException.Kind.STORE_LOST;
import static dev.offload.internal.values.ValueException.Kind.VALUE_LOST;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.values.Heard;
import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueReader;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.ValueWriter;
import dev.offload.internal.values.Workload;
import dev.offload.internal.values.blocks.BlockFile;
import dev.offload.internal.values.blocks.Blocks;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The store's logic, with real files and no process. */
@Timeout(60)
class EmbeddedStoresTest implements EmbeddedNodes.Environment {
    private static final int BUDGET = 16 * BLOCK;

    @TempDir
    Path folder;

    private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
    private final List<StoreStep> steps = new CopyOnWriteArrayList<>();
    private final AtomicLong ids = new AtomicLong();
    private volatile Consumer<StoreStep> atStep = step -> {};
    private volatile long memoryRoom = Long.MAX_VALUE;
    private volatile long diskRoom = Long.MAX_VALUE;
    private volatile boolean diskFlipsBits;
    private EmbeddedNodes nodes;
    private Stores stores;
    private Heard heard;
    private ValueStore a;
    private ValueStore b;

    @BeforeEach
    void start() {
        nodes = new EmbeddedNodes(BUDGET, List.of(folder), this);
        stores = new EmbeddedStores(nodes, "a");
        heard = new Heard(stores);
        a = stores.local();
        b = nodes.connect("b").get();
        stores.ordersTo(a.address());
        stores.ordersTo(b.address());
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    @Test
    void seededWorkKeepsEveryByteAndLeavesNoBlockTaken() throws Exception {
        Workload.run(a, 400);

        assertThat(steps).contains(StoreStep.SPILL);
        assertThat(heard.usage(a.address())).isEqualTo(new StoreUsage(BUDGET, 0, 0, 0, 0, 0));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void arraysOfEveryTypeCrossBlocksAtOddOffsets() {
        ByteBuffer noise = ByteBuffer.wrap(bytes(1, 2 * BLOCK)).order(ByteOrder.LITTLE_ENDIAN);
        for (Class<?> type : List.<Class<?>>of(
                byte.class, short.class, char.class, int.class, float.class, long.class, double.class)) {
            int size = Map.of("byte", 1, "short", 2, "char", 2, "int", 4, "float", 4)
                    .getOrDefault(type.getName(), 8);
            Object array = Array.newInstance(type, 1 + (2 * BLOCK - 8) / size);
            int count = Array.getLength(array) - 1;
            ValueRef original = put(a, Arrays.copyOf(noise.array(), 3 + count * size));
            try (ValueReader reader = a.read(original, Sources.NONE);
                    ValueWriter writer = a.write()) {
                for (int i = 0; i < 3; i++) {
                    writer.write(reader.read());
                }
                reader.readElements(array, 1, count);
                writer.writeElements(array, 1, count);
                assertThat(writer.seal().checksum()).as(type.getName()).isEqualTo(original.checksum());
            }
            if (array instanceof long[] longs) {
                assertThat(longs[BLOCK / 8]).isEqualTo(noise.getLong(3 + BLOCK - 8));
            }
        }
        try (ValueWriter writer = a.write()) {
            writer.writeElements(new boolean[] {true, false, true}, 0, 3);
            ValueRef value = writer.seal();
            boolean[] back = new boolean[3];
            a.read(value, Sources.NONE).readElements(back, 0, 3);
            assertThat(back).containsExactly(true, false, true);
        }
    }

    @Test
    void theChecksumDependsOnTheBytesAlone() {
        byte[] bytes = bytes(2, 3 * BLOCK + 5);
        ValueRef whole = put(a, bytes);
        ValueWriter byteByByte = b.write();
        for (byte one : bytes) {
            byteByByte.write(one);
        }
        ValueBuffer inPlace = a.allocate(Arrays.copyOf(bytes, 8), bytes.length - 8);
        inPlace.bytes().put(bytes, 8, bytes.length - 8);

        assertThat(List.of(byteByByte.seal(), inPlace.seal()))
                .allMatch(same -> same.checksum() == whole.checksum() && same.id() != whole.id());
        bytes[BLOCK]++;
        assertThat(put(a, bytes).checksum()).isNotEqualTo(whole.checksum());
    }

    @Test
    void theLeastRecentlyUsedIsSpilledAndNeverOneThatIsRead() {
        ValueRef read = put(a, bytes(1, 7 * BLOCK));
        ValueRef used = put(a, bytes(2, 4 * BLOCK));
        put(a, bytes(3, 5 * BLOCK));
        try (ValueReader reader = a.read(read, Sources.NONE)) {
            get(a, used, Sources.NONE);
            put(a, bytes(4, 4 * BLOCK));
            assertThat(heard.usage(a.address()).spilledBytes()).isEqualTo(5 * BLOCK);
            put(a, bytes(5, 4 * BLOCK));
            assertThat(heard.usage(a.address()).spilledBytes()).isEqualTo(9 * BLOCK);
            assertThat(reader.remaining()).isEqualTo(7 * BLOCK);
        }
    }

    @Test
    void aValueBeyondTheBudgetLeavesOthersInMemory() {
        for (int i = 0; i < 4; i++) {
            put(a, bytes(i, 4 * BLOCK));
        }
        byte[] large = bytes(9, 3 * BUDGET + 1);

        assertSame(get(b, put(a, large), Sources.of(a.address())), large);
        assertThat(steps).filteredOn(StoreStep.SPILL::equals).hasSize(2);
    }

    @Test
    void aFullMemorySpillsAndAFullDiskIsNamed() {
        memoryRoom = 3 * BLOCK;
        byte[] bytes = bytes(1, 8 * BLOCK);
        ValueRef value = put(a, bytes);
        assertSame(get(a, value, Sources.NONE), bytes);
        assertThat(heard.usage(a.address()).spilledBytes()).isEqualTo(5 * BLOCK);

        diskRoom = 6 * BLOCK;
        ValueWriter writer = a.write();
        assertThat(failureOf(DISK, () -> writer.write(bytes)))
                .hasMessageContainingAll(folder.toString(), "No space", "spill-dir");
        assertThatThrownBy(writer::seal).isInstanceOf(IllegalStateException.class);
        failureOf(DISK, () -> put(a, new byte[BUDGET]));
        assertSame(get(a, value, Sources.NONE), bytes);
        a.discard(value);
        assertThat(heard.usage(a.address())).isEqualTo(new StoreUsage(BUDGET, 0, 0, 0, 0, 0));
    }

    @Test
    void aRangeTravelsAloneAndMakesNoHolder() {
        byte[] bytes = bytes(1, 10 * BLOCK + 7);
        ValueRef value = put(a, bytes);
        for (int again = 0; again < 2; again++) {
            assertSame(
                    get(b, value, 9 * BLOCK + 1, BLOCK + 6, Sources.of(a.address())),
                    Arrays.copyOfRange(bytes, 9 * BLOCK + 1, bytes.length));
        }

        assertThat(heard.usage(b.address())).isEqualTo(new StoreUsage(BUDGET, 0, 0, BLOCK + 7, 0, 0));
        assertThat(heard.list(b.address())).isEmpty();
        assertThat(heard.fetched).isEmpty();
    }

    @Test
    void concurrentWantsShareOneFetch() throws InterruptedException {
        byte[] bytes = bytes(1, 6 * BLOCK);
        ValueRef value = put(a, bytes);
        AtomicReference<byte[]> second = new AtomicReference<>();
        Thread other = new Thread(() -> second.set(get(b, value, Sources.of(a.address()))));
        atStep = step -> {
            if (step == StoreStep.FETCH) {
                other.start();
                until(() -> other.getState() == Thread.State.WAITING);
            }
        };
        stores.ordersTo(b.address()).prefetch(value, 0, value.length(), Sources.of(a.address()));
        runJobs();
        other.join();

        assertSame(second.get(), bytes);
        assertThat(heard.usage(b.address()).fetchedBytes()).isEqualTo(bytes.length);
        assertThat(heard.fetched).containsExactly(value);
    }

    @Test
    void theHostHearsOfWhatWasLoadedBeforeItFoundTheStore() {
        ValueRef value = put(a, bytes(1, 2 * BLOCK));
        ValueStore fresh = nodes.connect("c").get();
        get(fresh, value, new Sources(List.of(), writeBehind(value)));

        assertThat(heard.list(fresh.address())).containsExactly(value);
        assertThat(heard.fetched).containsExactly(value);
    }

    @Test
    void aValueThatIsFreedOnItsWayIsNotKept() {
        ValueRef value = put(a, bytes(1, 6 * BLOCK));
        StoreOrders orders = stores.ordersTo(b.address());
        orders.prefetch(value, 0, value.length(), Sources.of(a.address()));
        orders.free(value.id());
        runJobs();
        assertThat(steps).isEmpty();

        atStep = step -> orders.free(value.id());
        assertSame(get(b, value, Sources.of(a.address())), bytes(1, 6 * BLOCK));
        assertThat(heard.usage(b.address()).memoryBytes()).isZero();
        assertThat(heard.fetched).isEmpty();
    }

    @Test
    void aHolderThatDiesOrHasRottedIsPassedOverForTheNextAndThenTheFile() {
        byte[] bytes = bytes(1, 2 * BUDGET);
        ValueRef value = put(a, bytes);
        SavedCopy saved = writeBehind(value);
        get(b, value, Sources.of(a.address()));
        Sources sources = new Sources(List.of(a.address(), b.address()), saved);
        stores.ordersTo(a.address()).dieAt(StoreStep.SERVE);

        ValueStore c = nodes.connect("c").get();
        assertSame(get(c, value, sources), bytes);
        assertThat(heard.usage(c.address()).fetchedBytes()).isEqualTo(bytes.length);
        assertThat(heard.lost).containsExactly(a.address());

        diskFlipsBits = true;
        ValueStore d = nodes.connect("d").get();
        assertSame(
                get(d, value, bytes.length - 9, 9, sources), Arrays.copyOfRange(bytes, bytes.length - 9, bytes.length));
        assertThat(heard.usage(d.address()).loadedBytes()).isEqualTo(BLOCK);
        assertThat(failureOf(VALUE_LOST, () -> get(d, value, Sources.of(a.address(), b.address()))))
                .hasMessageContainingAll("store on a: it has ended", "store on b: its bytes are damaged");
    }

    @Test
    void aValueThatHasRottedIsNotWrittenBehind() {
        ValueRef value = put(a, bytes(1, 2 * BUDGET));
        diskFlipsBits = true;
        stores.ordersTo(a.address()).writeBehind(value, folder.resolve("value"));
        runJobs();

        assertThat(heard.list(a.address())).isEmpty();
        assertThat(heard.failures).extracting(ValueException::kind).containsExactly(VALUE_LOST);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFileThatCannotBeWrittenIsNamed() {
        Path file = folder.resolve("missing/value");
        stores.ordersTo(a.address()).writeBehind(put(a, new byte[9]), file);
        runJobs();

        assertThat(heard.failures)
                .singleElement()
                .matches(failure ->
                        failure.kind() == DISK && failure.getMessage().contains(file.toString()));
    }

    @Test
    void anyDamageToAFileLosesTheValue() throws IOException {
        ValueRef value = put(a, bytes(1, BLOCK + 9));
        SavedCopy saved = writeBehind(value);
        byte[] intact = Files.readAllBytes(saved.file());
        for (int at = BLOCK - 1; at < intact.length; at++) {
            byte[] changed = intact.clone();
            changed[at] ^= 4;
            for (byte[] damaged : List.of(changed, Arrays.copyOf(intact, at))) {
                Files.write(saved.file(), damaged);
                failureOf(VALUE_LOST, () -> get(b, value, Sources.of(saved)));
            }
        }
        Files.write(saved.file(), intact);
        failureOf(
                VALUE_LOST,
                () -> get(b, new ValueRef(value.id() + 1, value.length(), value.checksum()), Sources.of(saved)));
        assertSame(get(b, value, Sources.of(saved)), bytes(1, BLOCK + 9));
    }

    @Test
    void aValuesFileKeepsItsFormat() throws IOException {
        ValueRef value = put(a, "123456789".getBytes(UTF_8));
        String file =
                HexFormat.of().formatHex(Files.readAllBytes(writeBehind(value).file()));

        assertThat(file)
                .matches("313233343536373839" + "839206e3" + "\\w{16}0900000000000000(4143b7e1d554c932){2}"
                        + "f74f465601000000");
    }

    @Test
    void partOfAnyFileIsAValueThatCanTravelAndBeWrittenBehind() throws IOException {
        byte[] file = bytes(1, 3 * BLOCK);
        byte[] bytes = Arrays.copyOfRange(file, 5, file.length - 12);
        Sources blob = Sources.of(new SavedCopy.Raw(Files.write(folder.resolve("0.blob"), file), 5));
        int crc = Blocks.crcOf(ByteBuffer.wrap(bytes));
        ValueRef value = ValueRef.ofCrc32c(-1, bytes.length, crc);

        failureOf(VALUE_LOST, () -> get(a, ValueRef.ofCrc32c(-2, bytes.length, crc + 1), 0, 1, blob));
        assertThat(get(a, value, BLOCK, 1, blob)).containsExactly(bytes[BLOCK]);
        assertSame(get(b, value, Sources.of(a.address())), bytes);
        assertSame(get(nodes.connect("c").get(), value, Sources.of(writeBehind(value))), bytes);
    }

    @ParameterizedTest
    @EnumSource(names = {"FETCH", "SPILL", "WRITE_BEHIND"})
    void aStoreThatDiesInAStepIsOnlyReportedLostAndIsReplaced(StoreStep step) {
        ValueRef own = put(a, bytes(1, BUDGET));
        ValueRef remote = put(b, bytes(2, 4 * BLOCK));
        StoreOrders orders = stores.ordersTo(a.address());
        orders.dieAt(step);
        orders.prefetch(remote, 0, remote.length(), Sources.of(b.address()));
        orders.writeBehind(own, folder.resolve("value"));
        runJobs();

        assertThat(steps).contains(step);
        assertThat(heard.lost).containsExactly(a.address());
        assertThat(heard.failures).isEmpty();
        assertThat(folder.resolve("value")).doesNotExist();
        failureOf(STORE_LOST, () -> put(a, new byte[1]));
        failureOf(VALUE_LOST, () -> get(stores.local(), own, Sources.of(a.address())));
    }

    @Test
    void theNextHostIsToldOfWhatItDoesNotNameUnlessALiveClientHasSealedThat() {
        ValueRef needed = put(a, new byte[1]);
        ValueRef stray = put(a, new byte[2]);
        ValueRef unreported = put(nodes.connect("a").get(), new byte[3]);
        stores.close();

        Stores next = new EmbeddedStores(nodes, "a");
        assertThat(next.inherited()).containsExactly(a.address(), b.address());
        next.ordersTo(a.address()).keepOnly(new long[] {needed.id()});
        Heard told = new Heard(next);
        assertThat(told.list(a.address())).containsExactly(needed, stray, unreported);
        assertThat(told.fetched).containsExactly(stray);
    }

    @Override
    public long newId() {
        return ids.incrementAndGet();
    }

    @Override
    public void execute(StoreAddress store, Runnable job) {
        jobs.add(job);
    }

    @Override
    public void onStep(StoreAddress store, StoreStep step) {
        steps.add(step);
        atStep.accept(step);
    }

    @Override
    public BlockFile wrap(StoreAddress store, boolean onDisk, BlockFile file) {
        return new BlockFile() {
            @Override
            public void read(ByteBuffer into, long position) throws IOException {
                file.read(into, position);
                if (onDisk && diskFlipsBits) {
                    into.put(0, (byte) ~into.get(0));
                }
            }

            @Override
            public void write(ByteBuffer from, long position) throws IOException {
                if (position >= (onDisk ? diskRoom : memoryRoom)) {
                    throw new IOException("No space left on device");
                }
                file.write(from, position);
            }

            @Override
            public void truncate(long size) throws IOException {
                file.truncate(size);
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }

    private SavedCopy writeBehind(ValueRef value) {
        Path file = folder.resolve("value");
        stores.ordersTo(a.address()).writeBehind(value, file);
        runJobs();
        assertThat(heard.written).contains(value);
        return new SavedCopy.WrittenBehind(file);
    }

    private void runJobs() {
        while (!jobs.isEmpty()) {
            jobs.remove().run();
        }
        stores.poll(heard);
    }
}
