package dev.offload.benchmarks.peers;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.ignite.Ignite;
import org.apache.ignite.IgniteCompute;
import org.apache.ignite.Ignition;
import org.apache.ignite.configuration.IgniteConfiguration;
import org.apache.ignite.logger.NullLogger;
import org.apache.ignite.spi.communication.tcp.TcpCommunicationSpi;
import org.apache.ignite.spi.discovery.tcp.TcpDiscoverySpi;
import org.apache.ignite.spi.discovery.tcp.ipfinder.vm.TcpDiscoveryVmIpFinder;

/** A node of the Ignite cluster. The argument is {@code worker} or {@code submitter}. */
public final class IgniteNode extends Peer {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int SUBMITTER_PORT = 47500;

    private final Ignite node;
    private final IgniteCompute compute;

    private IgniteNode(Workers workers, Ignite node) {
        super(workers);
        this.node = node;
        compute = node.compute(node.cluster().forRemotes());
    }

    public static void main(String[] args) throws Exception {
        Workers.haltIfMainThrows();
        System.setProperty("IGNITE_UPDATE_NOTIFIER", "false");
        System.setProperty("IGNITE_MBEANS_DISABLED", "true");
        System.setProperty("IGNITE_NO_ASCII", "true");
        if (args[0].equals(Workers.ARGUMENT)) {
            Ignition.start(config(false).setPublicThreadPoolSize(1));
            return;
        }
        Workers workers = new Workers(IgniteNode.class);
        Ignite node = Ignition.start(config(true));
        new IgniteNode(workers, node).serve(node.version().toString().split("#", -1)[0]);
        Runtime.getRuntime().halt(0);
    }

    /** Ignite's defaults place jobs by turns, and move those of a dead node. */
    @Override
    CompletableFuture<Long> submit(Job job) {
        CompletableFuture<Long> result = new CompletableFuture<>();
        compute.callAsync(new IgniteJob(job)).listen(done -> {
            try {
                result.complete(done.get());
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        return result;
    }

    @Override
    int joinedWorkers() {
        return node.cluster().forRemotes().nodes().size();
    }

    private static IgniteConfiguration config(boolean submitter) {
        // The submitter is always the oldest node, so that a kill never costs an election.
        TcpDiscoverySpi discovery = new TcpDiscoverySpi()
                .setLocalPort(submitter ? SUBMITTER_PORT : SUBMITTER_PORT + 1)
                .setReconnectDelay(50)
                .setIpFinder(new TcpDiscoveryVmIpFinder().setAddresses(List.of(LOOPBACK + ":" + SUBMITTER_PORT)));
        return new IgniteConfiguration()
                .setLocalHost(LOOPBACK)
                .setWorkDirectory(Path.of("ignite-" + ProcessHandle.current().pid())
                        .toAbsolutePath()
                        .toString())
                .setDiscoverySpi(discovery)
                .setCommunicationSpi(new TcpCommunicationSpi().setSelectorsCount(1))
                .setGridLogger(new NullLogger())
                .setPeerClassLoadingEnabled(false)
                .setMetricsLogFrequency(0)
                .setConnectorConfiguration(null)
                .setClientConnectorConfiguration(null);
    }
}
