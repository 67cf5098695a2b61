package dev.offload.internal.values.embedded;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.Room;
import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.blocks.BlockFile;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.PlainFile;
import dev.offload.internal.values.client.StoreClient;
import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.core.StoreParts;
import dev.offload.internal.values.setup.Budget;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.setup.UnlinkedFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A store for each node that is asked for one. They fetch from each other by method calls. Any thread may use it. */
public final class EmbeddedNodes implements AutoCloseable {
    /** What a test may replace. */
    public interface Environment {
        /** The id of a new store, from which those of its values follow. */
        default long newId() {
            return UnlinkedFile.randomNumber();
        }

        /** Runs a prefetch or a write-behind, on a thread of its own or later. */
        default void execute(StoreAddress store, Runnable job) {
            Daemons.start("offload-store-job", job);
        }

        /** May block, or kill a store. */
        default void onStep(StoreAddress store, StoreStep step) {}

        /** {@code onDisk} tells the spill file from the memory. */
        default BlockFile wrap(StoreAddress store, boolean onDisk, BlockFile file) {
            return file;
        }
    }

    private final Map<String, Store> stores = new LinkedHashMap<>();
    private final long budgetBytes;
    private final List<Path> spillFolders;
    private final Environment environment;
    private boolean closed;

    /** The first two are as in {@link StoreSpec}. */
    public EmbeddedNodes(long budgetBytes, List<Path> spillFolders, Environment environment) {
        this.budgetBytes = budgetBytes;
        this.spillFolders = spillFolders;
        this.environment = environment;
    }

    /** For one rank or host. Closing it is, to the store, that one's death. */
    public NodeStore connect(String node) {
        return new Client(node);
    }

    /** Those that live. */
    public synchronized List<StoreAddress> addresses() {
        return stores.values().stream()
                .filter(store -> !store.hasEnded())
                .map(Store::address)
                .toList();
    }

    public synchronized void kill(String node) {
        Optional.ofNullable(stores.get(node)).ifPresent(store -> store.kill("it was killed"));
    }

    @Override
    public synchronized void close() {
        closed = true;
        stores.values().forEach(store -> store.kill("the run has ended"));
    }

    /** Empty if it has ended. */
    public synchronized Optional<Store> find(StoreAddress address) {
        return Optional.ofNullable(stores.get(address.node()))
                .filter(store -> !store.hasEnded() && store.address().equals(address));
    }

    private synchronized Store storeOn(String node) {
        if (closed) {
            throw new ValueException(ValueException.Kind.NO_STORE, "the run has ended");
        }
        return stores.compute(node, (name, store) -> store == null || store.hasEnded() ? start(node) : store);
    }

    private Store start(String node) {
        StoreAddress address = new StoreAddress(environment.newId(), node, node, 0);
        Path folder = UnlinkedFile.spillFolderOf(spillFolders);
        PlainFile spill =
                UnlinkedFile.forSpill(folder, folder.toString(), false).file();
        long budget = Budget.of(budgetBytes, 1);
        PlainFile memory;
        try {
            memory = UnlinkedFile.create(Room.SHARED_MEMORY.resolve(UnlinkedFile.randomName()), false)
                    .file();
        } catch (IOException noSharedMemory) {
            memory = spill;
            budget = 0;
        }
        return new Store(new StoreParts(
                address,
                new BlockFiles(
                        environment.wrap(address, false, memory),
                        environment.wrap(address, true, spill),
                        null,
                        folder.toString()),
                budget,
                Budget::room,
                (holder, value, range) -> find(holder)
                        .orElseThrow(() -> new IOException("it has ended"))
                        .serve(value, range),
                job -> environment.execute(address, job),
                step -> environment.onStep(address, step),
                () -> {}));
    }

    private final class Client implements NodeStore {
        private final String node;
        private @Nullable StoreClient client;
        private boolean gone;

        Client(String node) {
            this.node = node;
        }

        @Override
        public synchronized ValueStore get() {
            if (gone) {
                throw new ValueException(
                        ValueException.Kind.NO_STORE, "the connection to the store on " + node + " is closed");
            }
            Store store = storeOn(node);
            if (client == null || !client.address().equals(store.address())) {
                client = new StoreClient(store.address(), store.openSession(), store.files(), Optional::empty);
            }
            return client;
        }

        @Override
        public synchronized void close() {
            gone = true;
            Optional.ofNullable(client).ifPresent(StoreClient::close);
        }
    }
}
