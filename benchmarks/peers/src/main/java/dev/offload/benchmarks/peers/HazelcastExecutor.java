package dev.offload.benchmarks.peers;

import com.hazelcast.cluster.Member;
import com.hazelcast.core.ExecutionCallback;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.IExecutorService;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** Hazelcast's plain executor, which keeps no record of its tasks. They go to the workers by turns. */
final class HazelcastExecutor extends Peer {
    private final HazelcastInstance member;
    private final IExecutorService executor;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile List<Member> targets = List.of();

    HazelcastExecutor(Workers workers, HazelcastInstance member) {
        super(workers);
        this.member = member;
        executor = member.getExecutorService(HazelcastNode.EXECUTOR);
    }

    @Override
    CompletableFuture<Long> submit(Job job) {
        return submit(job, nextTarget());
    }

    /** Waits on Hazelcast's own future, which saves the hop to a callback's thread. */
    @Override
    long call(Job job) throws ExecutionException, InterruptedException {
        return executor.submitToMember(new HazelcastJob(job), nextTarget()).get();
    }

    /** The executor fails the task of a member that has left, so the submitter sends it to the other. */
    @Override
    public CompletableFuture<Long> awaitKill(Path pidFile) {
        Job job = Job.awaitKill(pidFile);
        Member first = nextTarget();
        Member second = nextTarget();
        return submit(job, first).exceptionallyCompose(left -> submit(job, second));
    }

    @Override
    int joinedWorkers() {
        List<Member> joined = member.getCluster().getMembers().stream()
                .filter(other -> !other.isLiteMember())
                .toList();
        targets = joined;
        return joined.size();
    }

    private Member nextTarget() {
        List<Member> known = targets;
        return known.get(Math.floorMod(turn.getAndIncrement(), known.size()));
    }

    private CompletableFuture<Long> submit(Job job, Member target) {
        CompletableFuture<Long> result = new CompletableFuture<>();
        executor.submitToMember(new HazelcastJob(job), target, new ExecutionCallback<Long>() {
            @Override
            public void onResponse(Long value) {
                result.complete(value);
            }

            @Override
            public void onFailure(Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        return result;
    }
}
