package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.types.Parts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the objects of a graph that cannot travel, because they are refused or need one that is. */
public final class Untravelled {
    private record Edge(@Nullable Object holder, Object part) {}

    private final Set<Object> found = Collections.newSetFromMap(new IdentityHashMap<>());
    private final IdentityHashMap<Object, List<Object>> holders = new IdentityHashMap<>();
    private final Deque<Edge> unvisited = new ArrayDeque<>();
    private final GraphWriter scratch;

    private Untravelled(Catalog catalog) {
        scratch = new GraphWriter(catalog, ChunkOutput.hashing(), false, Set.of());
    }

    /** Visits each object once. */
    public static Set<Object> among(@Nullable Object[] roots, Catalog catalog) {
        Untravelled search = new Untravelled(catalog);
        search.expect(roots, Parts.of(roots));
        while (!search.unvisited.isEmpty()) {
            search.follow(search.unvisited.pop());
        }
        return search.found;
    }

    private void expect(Object holder, Parts parts) {
        for (int i = 0; i < parts.values().length; i++) {
            Object part = parts.values()[i];
            if (part != null && Plain.of(part.getClass()) == null) {
                unvisited.push(new Edge(parts.isOptional(i) ? null : holder, part));
            }
        }
    }

    private void follow(Edge edge) {
        Object part = edge.part;
        if (!holders.containsKey(part)) {
            holders.put(part, new ArrayList<>(1));
            try {
                expect(part, scratch.describe(scratch.catalog.kindOf(part.getClass()), part));
            } catch (VirtualMachineError e) {
                throw e;
            } catch (Throwable refusal) {
                found.add(part);
            }
        }
        if (edge.holder != null && found.contains(part)) {
            addWithHolders(edge.holder);
        } else if (edge.holder != null) {
            requireNonNull(holders.get(part)).add(edge.holder);
        }
    }

    private void addWithHolders(Object first) {
        Deque<Object> left = new ArrayDeque<>(List.of(first));
        while (!left.isEmpty()) {
            Object next = left.pop();
            if (found.add(next)) {
                left.addAll(holders.getOrDefault(next, List.of()));
            }
        }
    }
}
