package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import dev.offload.samples.Constants;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GraphPropertiesTest {
    private static final int SEEDS = Boolean.getBoolean("soak") ? 20_000 : 400;

    private final Codec sender = newCodec();
    private final Codec receiver = newCodec();

    @Test
    void aCopyHasTheSameContentOrderAndSharing() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Object original = RandomGraphs.make(seed, seed);
            Payload bytes = sender.encode(original);
            assertThat(describe(receiver.decode(bytes))).as("seed %d", seed).isEqualTo(describe(original));
            assertThat(bytesOf(sender.encode(original))).as("seed %d", seed).isEqualTo(bytesOf(bytes));
        }
    }

    @Test
    void graphsHaveOneIdentityOnlyIfTheyDifferInNothingButHashOrder() {
        Map<String, Integer> lengthByIdentity = new HashMap<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Object graph = RandomGraphs.make(seed, 1);
            String identity = identityOf(graph);
            assertThat(identityOf(RandomGraphs.make(seed, 2)))
                    .as("seed %d", seed)
                    .isEqualTo(identity);
            int length = describe(graph).size();
            assertThat(lengthByIdentity.computeIfAbsent(identity, first -> length))
                    .as("seed %d", seed)
                    .isEqualTo(length);
        }
        assertThat(lengthByIdentity).hasSizeGreaterThan(SEEDS / 2);
    }

    private String identityOf(Object graph) {
        return HexFormat.of().formatHex(bytesOf(sender.encodeKeyed(graph).identity()));
    }

    /** All that a task could see, through public methods alone. */
    private static List<Object> describe(Object root) {
        List<Object> seen = new ArrayList<>();
        describe(root, seen, new IdentityHashMap<>());
        return seen;
    }

    private static void describe(Object value, List<Object> seen, IdentityHashMap<Object, Integer> numbers) {
        if (value instanceof Number || value instanceof String || value instanceof Enum || value == Constants.SPECIAL) {
            seen.add(value);
            return;
        }
        Integer known = numbers.putIfAbsent(value, numbers.size());
        if (known != null) {
            seen.add("object " + known);
            return;
        }
        seen.add(Stream.of(
                        RandomGraphs.Index.class,
                        HashMap.class,
                        ConcurrentHashMap.class,
                        HashSet.class,
                        LinkedList.class)
                .filter(type -> type.isInstance(value))
                .toList());
        List<?> parts = partsOf(value);
        seen.add(parts.size());
        parts.forEach(part -> describe(part, seen, numbers));
    }

    private static List<?> partsOf(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.keySet().stream()
                    .flatMap(key -> Stream.of(key, Objects.requireNonNullElse(map.get(key), "lost")))
                    .toList();
        } else if (value instanceof Set<?> set) {
            return set.stream().filter(set::contains).toList();
        } else if (value instanceof Collection<?> elements) {
            return new ArrayList<>(elements);
        } else if (value instanceof Object[] array) {
            return List.of(array);
        } else if (value instanceof int[] numbers) {
            return IntStream.of(numbers).boxed().toList();
        } else if (value instanceof Optional<?> optional) {
            return optional.stream().toList();
        } else if (value instanceof Pair<?, ?> pair) {
            return List.of(pair.first(), pair.second());
        } else if (value instanceof Node node) {
            return List.of(node.name, node.link);
        } else if (value instanceof RandomGraphs.Vertex vertex) {
            return List.of(vertex.name, vertex.links);
        } else if (value instanceof Hooked hooked) {
            return List.of(hooked.content);
        }
        return List.of(((Shot) value).hashCode());
    }
}
