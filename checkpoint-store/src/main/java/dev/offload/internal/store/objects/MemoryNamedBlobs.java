package dev.offload.internal.store.objects;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Named blobs on the heap. They share the caller's chunks, and are never forgotten: there may be no other copy. */
public final class MemoryNamedBlobs implements NamedBlobs {
    private final Map<String, List<byte[]>> byName = new ConcurrentHashMap<>();

    @Override
    public void put(String name, List<byte[]> chunks) {
        byName.put(name, List.copyOf(chunks));
    }

    @Override
    public boolean read(String name, Consumer<byte[]> chunks) {
        List<byte[]> found = byName.get(name);
        if (found != null) {
            found.forEach(chunks);
        }
        return found != null;
    }

    @Override
    public void delete(String name) {
        byName.remove(name);
    }

    @Override
    public Set<String> list() {
        return Set.copyOf(byName.keySet());
    }
}
