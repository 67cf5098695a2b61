package dev.offload.benchmarks.peers;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import dev.offload.benchmarks.loops.Subject;

/** A member of the Hazelcast cluster. The argument is {@code worker}, or the submitter's executor or durable. */
public final class HazelcastNode {
    static final String EXECUTOR = "tasks";
    private static final String LOOPBACK = "127.0.0.1";
    private static final int SUBMITTER_PORT = 5701;

    private HazelcastNode() {}

    public static void main(String[] args) throws Exception {
        Workers.haltIfMainThrows();
        if (args[0].equals(Workers.ARGUMENT)) {
            Hazelcast.newHazelcastInstance(config(false));
            return;
        }
        Workers workers = new Workers(HazelcastNode.class);
        HazelcastInstance member = Hazelcast.newHazelcastInstance(config(true));
        Peer peer = args[0].equals("durable")
                ? new HazelcastDurable(workers, member)
                : new HazelcastExecutor(workers, member);
        peer.serve(member.getCluster().getLocalMember().getVersion().toString());
        Runtime.getRuntime().halt(0);
    }

    private static Config config(boolean submitter) {
        Config config = new Config()
                .setLiteMember(submitter)
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.logging.type", "none")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.local.localAddress", LOOPBACK)
                .setProperty("hazelcast.wait.seconds.before.join", "0");
        config.getMetricsConfig().setEnabled(false);
        config.getSerializationConfig()
                .setAllowUnsafe(true)
                .setUseNativeByteOrder(true)
                .addDataSerializableFactory(HazelcastJob.FACTORY, type -> new HazelcastJob(Job.EMPTY));
        config.getExecutorConfig(EXECUTOR).setPoolSize(1).setStatisticsEnabled(false);
        config.getDurableExecutorConfig(EXECUTOR).setPoolSize(1).setStatisticsEnabled(false);

        JoinConfig join = config.getNetworkConfig()
                .setPort(submitter ? SUBMITTER_PORT : SUBMITTER_PORT + 1)
                .setPortCount(10 * Subject.WORKERS)
                .getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        // The submitter is always the oldest member, so that a kill never costs an election.
        String founder = LOOPBACK + ":" + SUBMITTER_PORT;
        join.getTcpIpConfig().setEnabled(true).addMember(founder);
        if (!submitter) {
            join.getTcpIpConfig().setRequiredMember(founder);
        }
        return config;
    }
}
