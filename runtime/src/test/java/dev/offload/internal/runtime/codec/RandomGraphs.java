package dev.offload.internal.runtime.codec;

import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import dev.offload.samples.Constants;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Makes object graphs with sharing and cycles. One seed gives equal graphs, whose hash orders rest on another. */
final class RandomGraphs {
    /** Hashed by a field that is read after its links. */
    static final class Vertex {
        Object links;
        final Shot name;

        Vertex(int number) {
            name = new Shot(number);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Vertex vertex && name.equals(vertex.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }
    }

    static final class Index extends HashMap<Object, Object> {}

    private final Random shape;
    private final Random order;
    private final List<Object> made = new ArrayList<>();
    private final List<Object> keys = new ArrayList<>();
    private int names;

    private RandomGraphs(long seed, long orderSeed) {
        shape = new Random(seed);
        order = new Random(orderSeed);
    }

    static Object make(long seed, long orderSeed) {
        RandomGraphs graphs = new RandomGraphs(seed, orderSeed);
        return graphs.parts(5).toArray();
    }

    @SuppressWarnings("JdkObsolete")
    private Object any(int depth) {
        if (!made.isEmpty() && shape.nextInt(6) == 0) {
            return made.get(shape.nextInt(made.size()));
        }
        if (depth <= 0) {
            return leaf();
        }
        Object value = switch (shape.nextInt(16)) {
            case 0 -> new Pair<>(any(depth - 1), any(depth - 1));
            case 1 -> parts(depth).toArray();
            case 2 -> List.copyOf(parts(depth));
            case 3 -> new LinkedList<>(parts(depth));
            case 4 -> new ArrayDeque<>(parts(depth));
            case 5 -> Optional.of(any(depth - 1));
            case 6 -> hooked(depth);
            case 7 -> fill(new HashMap<>(1 << order.nextInt(8)), depth);
            case 8 -> fill(new Index(), depth);
            case 9 -> fill(new ConcurrentHashMap<>(), depth);
            case 10 -> Map.copyOf(fill(new HashMap<>(), depth));
            case 11 -> new HashSet<>(fill(new HashMap<>(), depth).keySet());
            case 12 -> fill(new HashMap<>(), depth).values();
            case 13 -> Collections.unmodifiableMap(fill(new HashMap<>(), depth));
            default -> key(depth);
        };
        if (!(value instanceof Hooked)) {
            made.add(value);
        }
        return value;
    }

    private Object leaf() {
        return switch (shape.nextInt(9)) {
            case 0 -> shape.nextLong();
            case 1 -> shape.nextGaussian();
            case 2 -> "text".repeat(shape.nextInt(12));
            case 3 -> DayOfWeek.of(1 + shape.nextInt(7));
            case 4 -> Constants.SPECIAL;
            case 5 -> BigDecimal.valueOf(shape.nextInt(), 2);
            case 6 -> shape.ints(shape.nextInt(4)).toArray();
            default -> new Shot(shape.nextInt());
        };
    }

    private List<Object> parts(int depth) {
        return IntStream.range(0, shape.nextInt(5))
                .mapToObj(i -> any(depth - 1))
                .toList();
    }

    private Hooked hooked(int depth) {
        Hooked hooked = new Hooked(null);
        made.add(hooked);
        hooked.content = any(depth - 1);
        return hooked;
    }

    /** Objects are known before their links are made, which gives the cycles. */
    private Object key(int depth) {
        int name = names++;
        switch (shape.nextInt(6)) {
            case 0 -> {
                Node node = new Node("node " + name, null);
                keys.add(node);
                made.add(node);
                node.link = any(depth - 1);
                return node;
            }
            case 1 -> {
                Vertex vertex = new Vertex(name);
                keys.add(vertex);
                made.add(vertex);
                vertex.links = any(depth - 1);
                return vertex;
            }
            case 2 -> {
                return new Pair<>(DayOfWeek.of(1 + name % 7), name);
            }
            case 3 -> {
                return "key " + name;
            }
            default -> {
                return keys.isEmpty() ? name : keys.get(shape.nextInt(keys.size()));
            }
        }
    }

    private Map<Object, Object> fill(Map<Object, Object> map, int depth) {
        Map<Object, Object> content = new LinkedHashMap<>();
        for (int left = shape.nextInt(6); left > 0; left--) {
            content.put(key(depth - 1), any(depth - 1));
        }
        List<Map.Entry<Object, Object>> entries = new ArrayList<>(content.entrySet());
        Collections.shuffle(entries, order);
        entries.forEach(entry -> map.put(entry.getKey(), entry.getValue()));
        return map;
    }
}
