package dev.offload.benchmarks.peers;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.durableexecutor.DurableExecutorService;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Hazelcast's durable executor, which keeps a copy of each task and result on the other worker. */
final class HazelcastDurable extends Peer {
    private static final int KEYS = 256;

    private final HazelcastInstance member;
    private final DurableExecutorService executor;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile List<Integer> keys = List.of(0);

    HazelcastDurable(Workers workers, HazelcastInstance member) {
        super(workers);
        this.member = member;
        executor = member.getDurableExecutorService(HazelcastNode.EXECUTOR);
    }

    @Override
    CompletableFuture<Long> submit(Job job) {
        // Hazelcast's own kind of future would take a hop to another thread for each stage that follows it.
        return CompletableFuture.completedFuture(job).thenCompose(this::send);
    }

    @Override
    long call(Job job) throws ExecutionException, InterruptedException {
        return send(job).get();
    }

    @Override
    int joinedWorkers() {
        return member.getCluster().getMembers().size() - 1;
    }

    /** Picks keys whose owners take turns. At random, both tasks of a stencil's step would often meet on one. */
    @Override
    void settle() throws InterruptedException {
        List<Integer> alternating = new ArrayList<>();
        while (alternating.size() < KEYS) {
            do {
                Thread.sleep(100);
            } while (!member.getPartitionService().isClusterSafe());
            alternating.clear();
            Member previous = null;
            for (int key = 0; key < 10 * KEYS && alternating.size() < KEYS; key++) {
                Member owner = member.getPartitionService().getPartition(key).getOwner();
                if (owner != null && !owner.equals(previous)) {
                    alternating.add(key);
                    previous = owner;
                }
            }
        }
        keys = alternating;
    }

    private CompletableFuture<Long> send(Job job) {
        List<Integer> known = keys;
        return executor.submitToKeyOwner(
                        new HazelcastJob(job), known.get(Math.floorMod(turn.getAndIncrement(), known.size())))
                .toCompletableFuture();
    }
}
