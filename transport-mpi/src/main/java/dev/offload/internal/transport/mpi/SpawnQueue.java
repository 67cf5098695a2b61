package dev.offload.internal.transport.mpi;

import dev.offload.internal.common.nodes.ThisNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The spawns whose ranks have not been accepted yet, and the order in which the MPI thread serves them. */
final class SpawnQueue {
    /** So that JVMs that share a few cores, or a slow file system, each start well within start-timeout. */
    private static final int MOST_STARTS_ON_A_NODE = 16;

    /** For this long at most, the first ranks leave the host a core: it is starting too, and work waits for both. */
    private static final long HEAD_START_NANOS = 500_000_000;

    private static final int SPARE_CORES = Math.max(1, Runtime.getRuntime().availableProcessors() - 1);

    private final Queue<Spawn> queued = new ConcurrentLinkedQueue<>();
    private final List<Spawn> launched = new ArrayList<>();
    private final Map<String, Integer> startsByNode = new HashMap<>();
    private long firstLaunchNanos;
    private boolean hasAccepted;

    /** For any thread. */
    void add(Spawn spawn) {
        queued.add(spawn);
    }

    /** Ranks that are ready go first, so that work begins with the first of them. */
    @Nullable
    Spawn next() {
        if (launched.isEmpty()) {
            return queued.peek();
        }
        return Stream.concat(
                        launched.stream().filter(Spawn::isDue),
                        queued.stream().filter(spawn -> hasRoom(spawn) || spawn.isCancelled()))
                .findFirst()
                .orElse(null);
    }

    /** Takes the next step of the spawn that {@link #next} gave. */
    void serve(Spawn spawn, MpiThread thread) {
        if (launched.remove(spawn)) {
            hasAccepted = true;
            count(spawn, -1);
            spawn.accept(thread);
        } else if (queued.remove(spawn) && spawn.launch()) {
            if (!hasAccepted && launched.isEmpty()) {
                firstLaunchNanos = System.nanoTime();
            }
            launched.add(spawn);
            count(spawn, 1);
        }
    }

    private boolean hasRoom(Spawn spawn) {
        return spawn.requests().stream()
                .allMatch(request -> startsByNode.getOrDefault(request.node(), 0) < mostStartsOn(request.node()));
    }

    private int mostStartsOn(String node) {
        boolean headStart = !hasAccepted && System.nanoTime() - firstLaunchNanos < HEAD_START_NANOS;
        return headStart && ThisNode.isNamed(node)
                ? Math.min(SPARE_CORES, MOST_STARTS_ON_A_NODE)
                : MOST_STARTS_ON_A_NODE;
    }

    private void count(Spawn spawn, int change) {
        spawn.requests().forEach(request -> startsByNode.merge(request.node(), change, Integer::sum));
    }
}
