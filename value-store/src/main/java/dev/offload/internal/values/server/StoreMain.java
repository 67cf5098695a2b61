package dev.offload.internal.values.server;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.core.NotHeldException;
import dev.offload.internal.values.core.Peers;
import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.core.StoreParts;
import dev.offload.internal.values.setup.Budget;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.setup.UnlinkedFile;
import dev.offload.internal.values.wire.Handshake;
import dev.offload.internal.values.wire.SocketPeers;
import dev.offload.internal.values.wire.Welcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.concurrent.Executors;

/** Where a store's JVM starts: {@code StoreMain SPEC_FILE FOLDER NODE}. */
public final class StoreMain {
    private StoreMain() {}

    public static void main(String[] args) {
        try {
            start(StoreSpec.read(Path.of(args[0])), Path.of(args[1]), args[2]);
        } catch (IOException | ValueException e) {
            // Whoever started it quotes the log's last line.
            System.err.println(e instanceof ValueException ? e.getMessage() : e.toString());
            Runtime.getRuntime().halt(1);
        }
    }

    /** It has nothing to save, and its keeper removes its folder. */
    static void end() {
        Runtime.getRuntime().halt(0);
    }

    private static void start(StoreSpec spec, Path folder, String node) throws IOException {
        long budget = Budget.of(spec.budgetBytes(), spec.hostsPerNode());
        int blocks = (int) (budget / Blocks.BYTES);
        UnlinkedFile memory = UnlinkedFile.create(folder.resolve("memory"), true);
        Path spillFolder = UnlinkedFile.spillFolderOf(spec.spillFolders());
        String spillPlace = spillFolder + " on " + node;
        UnlinkedFile spill = UnlinkedFile.forSpill(spillFolder, spillPlace, true);
        // Mapping it gives it its length, and no pages.
        BlockFiles.Mappings mappings = BlockFiles.Mappings.of(memory.path().orElseThrow(), blocks);

        ServerSocketChannel tcp =
                spec.hostNode().isEmpty() ? null : ServerSocketChannel.open().bind(null, StoreServer.BACKLOG);
        StoreAddress address = new StoreAddress(
                UnlinkedFile.randomNumber(),
                node,
                tcp == null ? node : ownHost(spec, node),
                tcp == null ? 0 : tcp.socket().getLocalPort());
        Handshake handshake = tcp == null ? null : new Handshake(spec.token());
        Peers peers = handshake != null
                ? new SocketPeers(handshake, spec.timeoutMillis())
                : (holder, value, range) -> {
                    throw new NotHeldException();
                };
        Store store = new Store(new StoreParts(
                address,
                new BlockFiles(memory.file(), spill.file(), mappings, spillPlace),
                budget,
                Budget::room,
                peers,
                Executors.newCachedThreadPool(job -> Daemons.create("offload-store-job", job)),
                step -> {},
                StoreMain::end));

        EndWatch watch = new EndWatch(spec);
        Welcome welcome = new Welcome(
                address, 0, memory.path().orElseThrow(), spill.path().orElseThrow(), blocks, spillPlace);
        StoreServer server = new StoreServer(store, spec, welcome, watch);
        if (tcp != null) {
            server.listen(tcp, handshake);
        }
        server.listen(
                ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                        .bind(UnixDomainSocketAddress.of(folder.resolve("socket")), StoreServer.BACKLOG),
                null);
        watch.awaitEnd();
        end();
    }

    /**
     * The address from which this node reaches the host's, and so one on the run's network. No packet is sent to find it.
     */
    private static String ownHost(StoreSpec spec, String node) {
        if (node.equals(spec.hostNode())) {
            return node;
        }
        try (DatagramSocket route = new DatagramSocket()) {
            route.connect(InetAddress.getByName(spec.hostNode()), 1);
            return route.getLocalAddress().getHostAddress();
        } catch (IOException | UncheckedIOException noRoute) {
            return node;
        }
    }
}
