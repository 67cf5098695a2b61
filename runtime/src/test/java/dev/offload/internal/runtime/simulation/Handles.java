package dev.offload.internal.runtime.simulation;

import dev.offload.internal.runtime.data.GarbageCollector;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** One host's garbage collector. It keeps all handles from the JVM's, and clears those that {@link Main} has let go. */
final class Handles implements GarbageCollector {
    private final List<Object> keptAlive = new ArrayList<>();
    private final List<Reference<Object>> watched = new ArrayList<>();
    private final Set<Object> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Object> collected = Collections.newSetFromMap(new IdentityHashMap<>());
    private final World world;

    Handles(World world) {
        this.world = world;
    }

    void add(Object handle) {
        keptAlive.add(handle);
    }

    boolean isCollected(Object handle) {
        return collected.contains(handle);
    }

    void drop(Object handle) {
        dropped.add(handle);
    }

    @Override
    public void onWatched(Reference<Object> reference) {
        keptAlive.add(reference.get());
        watched.add(reference);
    }

    @Override
    public void collect() {
        for (Reference<Object> reference : watched) {
            if (dropped.contains(reference.get())) {
                world.mark(Branch.HANDLE_COLLECTED);
                collected.add(reference.get());
                reference.enqueue();
            }
        }
    }
}
