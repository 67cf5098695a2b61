package dev.offload.internal.runtime;

import dev.offload.internal.runtime.client.HostRuntime;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The runtimes that a program has started. They are held weakly: one that has anything left to do is held by its own threads. */
public final class StartedRuntimes {
    private final List<WeakReference<HostRuntime>> runtimes = new ArrayList<>();
    private int count;

    public void forEach(Consumer<HostRuntime> action) {
        stream().forEach(action);
    }

    synchronized void add(HostRuntime runtime) {
        runtimes.removeIf(earlier -> earlier.refersTo(null));
        runtimes.add(new WeakReference<>(runtime));
        count++;
    }

    /** Counts the closed ones too. */
    synchronized int size() {
        return count;
    }

    synchronized Stream<HostRuntime> stream() {
        return List.copyOf(runtimes).stream().map(WeakReference::get).filter(Objects::nonNull);
    }
}
