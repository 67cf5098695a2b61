package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.MICROSECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.MILLISECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.SECOND;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.embedded.EmbeddedNodes;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The real stores of a run, which outlive its hosts. Each copy takes time, in the middle of which something may die. */
final class NodeStores extends ThreadSet implements EmbeddedNodes.Environment {
    final EmbeddedNodes nodes;

    private final Set<String> givenUp = new HashSet<>();
    private final Map<String, Rank> lastUsers = new HashMap<>();
    private final Run run;
    private final long longestWriteNanos;
    private final double ambushShare;
    private int lossesLeft;
    private int losses;
    private long lastId;

    NodeStores(Run run, Path spillFolder) {
        super(run.world);
        this.run = run;
        // Room for no large result, for two, or for all.
        nodes = new EmbeddedNodes(Blocks.bytesOf(world.oneOf(List.of(1, 4, 4, 256))), List.of(spillFolder), this);
        longestWriteNanos = world.oneOf(List.of(10 * MILLISECOND, 3 * SECOND));
        ambushShare = world.oneOf(List.of(0.05, 0.3));
        lossesLeft = world.oneOf(List.of(0, 0, 1, 2, 5));
    }

    /** Or may have had to give one up, because its node did not answer. */
    boolean hasLostAny() {
        return losses > 0 || !givenUp.isEmpty();
    }

    void onUsedBy(Rank rank) {
        lastUsers.put(rank.node, rank);
    }

    void onNodeSilent(String node) {
        givenUp.add(node);
    }

    int losses() {
        return losses;
    }

    /** Returns false if the node has no store, or if the run has had all its losses. */
    boolean lose(String node) {
        if (lossesLeft == 0
                || nodes.addresses().stream().noneMatch(store -> store.node().equals(node))) {
            return false;
        }
        world.trace("fault", "the store on " + node + " dies");
        lossesLeft--;
        losses++;
        nodes.kill(node);
        return true;
    }

    Set<ValueRef> allValues() {
        return nodes.addresses().stream()
                .flatMap(address -> nodes.find(address).stream())
                .flatMap(store -> store.values().stream())
                .collect(Collectors.toSet());
    }

    /** Those in the stores that the host must keep tidy. */
    Set<ValueRef> values() {
        Set<ValueRef> values = new HashSet<>();
        living().forEach(store -> values.addAll(store.values()));
        return values;
    }

    /** False if one has blocks of a value that was half written, or that a reader has not given back. */
    boolean holdOnlyWholeValues() {
        return living().stream()
                .allMatch(store -> store.usage().memoryBytes() + store.usage().spilledBytes()
                        == store.values().stream()
                                .mapToLong(value -> Blocks.bytesOf(Blocks.toHold(value.length())))
                                .sum());
    }

    void close() {
        nodes.close();
        world.check(scheduler.await(() -> !hasThreads(), 60 * SECOND), "a store's thread does not end");
    }

    @Override
    public long newId() {
        return ++lastId;
    }

    @Override
    public void execute(StoreAddress store, Runnable job) {
        newThread("store " + store.node(), job).start();
    }

    @Override
    public void onStep(StoreAddress store, StoreStep step) {
        Host host = run.host();
        world.trace(store.node(), step);
        if (!host.isDead() && !host.faults.haveStopped() && world.chance(ambushShare)) {
            world.markIf(nodes.find(store).isPresent() && lose(store.node()), deathIn(step));
        }
        if (!host.cluster.ranks().isEmpty()) {
            host.faults.onCue(step.name(), world.oneOf(host.cluster.ranks()));
        }
        if (!scheduler.isInTimer()) {
            // The others may be within a task's time, and must not use up its timeout.
            long longestNanos = step == StoreStep.WRITE_BEHIND ? longestWriteNanos : 3 * MILLISECOND;
            sleep(world.nanosBetween(10 * MICROSECOND, longestNanos));
        }
        world.markIf(step == StoreStep.WRITE_BEHIND && !host.equals(run.host()), Branch.WRITE_OUTLIVED_ITS_HOST);
    }

    /** Nothing is promised of one that a host may have given up, or whose last rank may have died before it had named it. */
    private List<Store> living() {
        return nodes.addresses().stream()
                .filter(address -> !givenUp.contains(address.node()) && !mayBeUnknown(address.node()))
                .flatMap(address -> nodes.find(address).stream())
                .toList();
    }

    private boolean mayBeUnknown(String node) {
        Rank last = lastUsers.get(node);
        return last != null && last.isDead() && !last.exact && (last.crashed || last.fenced);
    }

    private static Branch deathIn(StoreStep step) {
        return switch (step) {
            case FETCH -> Branch.STORE_DIED_FETCHING;
            case SERVE -> Branch.STORE_DIED_SERVING;
            case SPILL -> Branch.STORE_DIED_SPILLING;
            case WRITE_BEHIND -> Branch.STORE_DIED_WRITING;
        };
    }
}
