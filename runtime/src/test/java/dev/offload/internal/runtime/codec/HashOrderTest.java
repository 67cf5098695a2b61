package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Shot;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HashOrderTest {
    private static final class Tally extends HashMap<Object, Integer> {
        int puts;

        @Override
        public Integer put(Object key, Integer value) {
            puts++;
            return super.put(key, value);
        }
    }

    private static final class Bag extends HashSet<Object> {}

    @SuppressWarnings("JdkObsolete")
    static Stream<Map<Object, Integer>> maps() {
        return Stream.of(
                new HashMap<>(), new HashMap<>(1024, 3), new Tally(), new ConcurrentHashMap<>(), new Hashtable<>());
    }

    @ParameterizedTest
    @MethodSource("maps")
    void keysThatHashAlikeEverywhereKeepTheirOrderAndTheirClass(Map<Object, Integer> map) {
        new Random(1).ints(2000).forEach(key -> map.put("key " + key, key));
        Map<Object, Integer> copy = copy(map);
        assertThat(copy).hasSameClassAs(map).hasToString(map.toString());
    }

    @ParameterizedTest
    @MethodSource("maps")
    void keysThatHashByIdentityKeepTheirOrderAndCanBeFound(Map<Object, Integer> map) {
        IntStream.range(0, 100).forEach(i -> map.put(new Node("n" + i, null), i));
        Map<Object, Integer> copy = copy(map);
        assertThat(copy).isInstanceOf(map.getClass());
        assertThat(copy.values()).containsExactlyElementsOf(map.values());
        List<Object> keys = new ArrayList<>(copy.keySet());
        IntStream.range(0, 1000).forEach(i -> copy.put(i, i));
        assertThat(copy).hasSize(1100).containsKeys(keys.toArray());
    }

    @Test
    void aSubclassIsFilledWithoutItsOwnMethods() {
        Tally tally = new Tally();
        tally.put("a", 1);
        assertThat(copy(tally).puts).isEqualTo(1);
    }

    @Test
    void setsAndPropertiesKeepTheirOrder() {
        Properties properties = new Properties(4096);
        Bag bag = new Bag();
        for (int i = 0; i < 200; i++) {
            properties.setProperty("p" + i * 7919, "v");
            bag.add(new Node("n" + i, null));
        }
        assertThat(copy(properties)).hasToString(properties.toString());
        for (Set<Object> set : List.of(bag, new HashSet<>(bag), Set.copyOf(bag))) {
            assertThat(copy(set).stream().map(node -> ((Node) node).name))
                    .containsExactlyElementsOf(
                            set.stream().map(node -> ((Node) node).name).toList());
        }
    }

    @Test
    void anIdentityMapKeepsItsOrderAndItsViewsWriteThrough() {
        IdentityHashMap<Shot, Integer> map = new IdentityHashMap<>();
        IntStream.range(0, 500).forEach(i -> map.put(new Shot(i % 2), i));
        IdentityHashMap<Shot, Integer> copy = copy(map);
        assertThat(copy.values()).containsExactlyElementsOf(map.values());
        assertThat(copy(map.keySet()).toArray()).containsExactly(map.keySet().toArray());
        assertThat(copy.keySet().contains(new Shot(0))).isFalse();
        copy.entrySet().forEach(entry -> entry.setValue(entry.getValue() % 2));
        copy.values().removeIf(value -> value == 1);
        assertThat(copy.keySet().toArray()).hasSize(250).containsOnly(new Shot(0));
    }

    @Test
    @SuppressWarnings("IdentityHashMapUsage")
    void theViewsOfAMapStayInStep() {
        Map<String, Integer> map = Map.of("one", 1, "two", 2, "three", 3, "four", 4, "five", 5);
        for (Map<String, Integer> each : List.of(map, new HashMap<>(map), new IdentityHashMap<>(map))) {
            assertThat(copy(each.values())).containsExactlyElementsOf(each.values());
        }
        assertThat(copy(map.keySet())).containsExactlyElementsOf(map.keySet());
    }

    @Test
    void valuesUnderOtherKeysHaveAnotherIdentity() {
        List<Map<String, Integer>> maps =
                List.of(Map.of("a", 1, "b", 2), Map.of("a", 2, "b", 1), Map.of("c", 1, "d", 2));
        assertThat(maps.stream().map(map -> identityOf(map.values()))).doesNotHaveDuplicates();
        assertThat(maps.stream().map(map -> identityOf(new HashMap<>(map).values())))
                .doesNotHaveDuplicates();
        assertThat(identityOf(maps.get(0).keySet()))
                .isEqualTo(identityOf(maps.get(1).keySet()));
    }

    @Test
    void anOrderThatIsDeclaredIsPartOfTheIdentity() {
        assertThat(identityOf(new LinkedHashSet<>(List.of(1, 2))))
                .isNotEqualTo(identityOf(new LinkedHashSet<>(List.of(2, 1))));
    }

    @Test
    void aCopyThatIsPassedOnHasTheIdentityOfItsOriginal() {
        Map<Object, Integer> map = new HashMap<>();
        IntStream.range(0, 50).forEach(i -> map.put(new Node("same", null), i));
        assertThat(identityOf(copy(map))).isEqualTo(identityOf(map));
    }

    @Test
    void onlyWhatIsUnorderedNeedsAnIdentityOfItsOwn() {
        Keyed ordered = newCodec().encodeAllKeyed(new Object[] {1, List.of(new Shot(1)), new TreeMap<>()});
        assertThat(ordered.identity()).isSameAs(ordered.bytes());
        double[] large = new double[1 << 17];
        String before = identityOf(Map.of(1, large));
        large[large.length - 1] = 1;
        assertThat(identityOf(Map.of(1, large))).hasSize(32).isNotEqualTo(before);
    }

    private static String identityOf(Object value) {
        return HexFormat.of().formatHex(bytesOf(newCodec().encodeKeyed(value).identity()));
    }
}
