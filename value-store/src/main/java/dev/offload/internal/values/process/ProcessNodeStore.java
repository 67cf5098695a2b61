package dev.offload.internal.values.process;

import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.PlainFile;
import dev.offload.internal.values.client.StoreClient;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.view.ViewMapper;
import dev.offload.internal.values.wire.FrameWriter;
import dev.offload.internal.values.wire.Role;
import dev.offload.internal.values.wire.Welcome;
import dev.offload.internal.values.wire.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way to a node's store that is a process. It does nothing before its first use. */
public final class ProcessNodeStore implements NodeStore {
    /** A store may die, or be found to hang, just as it is reached. */
    private static final int TRIES = 3;

    private record Connection(StoreClient client, RemoteCalls calls) {}

    private final Path specFile;
    private final String node;
    private @Nullable Connection connection;
    private volatile boolean closed;

    public ProcessNodeStore(Path specFile, String node) {
        this.specFile = specFile;
        this.node = node;
    }

    @Override
    public synchronized ValueStore get() {
        if (closed) {
            throw new ValueException(ValueException.Kind.NO_STORE, "the run has ended");
        }
        if (connection != null && connection.calls.hasFailed()) {
            disconnect();
            // Only a collection ends the mappings, which hold all the memory of the lost store.
            System.gc();
        }
        if (connection == null) {
            try {
                connection = connect(StoreSpec.read(specFile));
            } catch (IOException e) {
                throw new ValueException(
                        ValueException.Kind.NO_STORE,
                        "the store on " + node + " cannot be started: " + e.getMessage(),
                        e);
            }
        }
        return connection.client;
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    private void disconnect() {
        if (connection != null) {
            connection.client.close();
            connection = null;
        }
    }

    private Connection connect(StoreSpec spec) throws IOException {
        for (int attempt = 1; ; attempt++) {
            Wire wire = new StoreStarter(specFile, spec, node).connectOrStart();
            try {
                return open(
                        spec,
                        wire,
                        Welcome.ask(wire, FrameWriter.of(Role.CLIENT).number(0)));
            } catch (IOException e) {
                wire.close();
                RemoteCalls.killIfSilent(e, spec, node);
                if (attempt == TRIES) {
                    throw e;
                }
            }
        }
    }

    private static Connection open(StoreSpec spec, Wire wire, Welcome welcome) throws IOException {
        BlockFiles.Mappings mappings = BlockFiles.Mappings.of(welcome.memory(), welcome.budgetBlocks());
        BlockFiles files =
                new BlockFiles(open(welcome.memory()), open(welcome.spill()), mappings, welcome.spillPlace());
        LazyMapper mapper = new LazyMapper(welcome, mappings);
        RemoteCalls calls = new RemoteCalls(spec, wire, welcome);
        calls.onClose(() -> {
            mapper.close();
            files.close();
        });
        return new Connection(new StoreClient(welcome.address(), calls, files, mapper::get), calls);
    }

    private static PlainFile open(Path file) throws IOException {
        return PlainFile.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    /** Spares those who only stream the loading of the native calls. */
    private static final class LazyMapper {
        private final Welcome welcome;
        private final BlockFiles.Mappings mappings;
        private Optional<ViewMapper> mapper = Optional.empty();
        private boolean tried;

        LazyMapper(Welcome welcome, BlockFiles.Mappings mappings) {
            this.welcome = welcome;
            this.mappings = mappings;
        }

        synchronized Optional<ViewMapper> get() {
            if (!tried) {
                tried = true;
                mapper = ViewMapper.open(welcome.memory(), welcome.spill(), mappings, true);
            }
            return mapper;
        }

        synchronized void close() {
            mapper.ifPresent(ViewMapper::close);
        }
    }
}
