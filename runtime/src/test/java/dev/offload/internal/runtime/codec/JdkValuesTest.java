package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.Samples.Shot;
import dev.offload.internal.runtime.codec.types.Classes;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JdkValuesTest {
    private static final Shot SHOT = new Shot(7);

    static Stream<Object> values() {
        return Stream.of(
                -1,
                Long.MIN_VALUE,
                -0.0,
                Float.NaN,
                true,
                (byte) -3,
                (short) -4,
                'é',
                "",
                "a",
                "short",
                "é\ud800€".repeat(30_000),
                "x".repeat(100_000),
                Colour.BLUE,
                int.class,
                Shot.class,
                new UUID(1, 2),
                BigInteger.TEN.pow(40),
                new BigDecimal("1.500"),
                Instant.ofEpochSecond(-5, 6),
                Duration.ofNanos(-7),
                LocalDate.of(2020, 2, 29),
                LocalDateTime.of(2020, 2, 29, 1, 2),
                Period.ofDays(3),
                ZonedDateTime.parse("2020-10-25T02:30+01:00[Europe/Paris]"),
                BitSet.valueOf(new long[] {5, 9}),
                new File("a/b"),
                Path.of("a", "b"),
                URI.create("file:/a"),
                Locale.CANADA_FRENCH,
                StandardCharsets.UTF_8,
                Optional.empty(),
                Optional.of(SHOT),
                OptionalInt.of(1),
                OptionalLong.empty(),
                OptionalDouble.of(2),
                EnumSet.of(Colour.BLUE),
                EnumSet.noneOf(Colour.class),
                new EnumMap<>(Map.of(Colour.BLUE, SHOT)),
                new HashMap<>(Map.of(SHOT, SHOT)),
                new HashSet<>(Arrays.asList(SHOT, null)),
                new ConcurrentHashMap<>(Map.of(1, SHOT)),
                new CopyOnWriteArrayList<>(List.of(SHOT)),
                Arrays.asList(SHOT, null),
                Collections.emptyList(),
                Collections.nCopies(3, SHOT),
                Collections.singletonMap(SHOT, SHOT),
                Collections.unmodifiableList(new ArrayList<>(List.of(SHOT))),
                Collections.unmodifiableSortedSet(new TreeSet<>(Set.of(1, 2))),
                Collections.synchronizedMap(new HashMap<>(Map.of(1, SHOT))));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("values")
    void aValueKeepsItsClassAndContentWhereverItIs(Object value) {
        assertThat(copy(value)).isEqualTo(value).hasSameClassAs(value);
        assertThat(copy(new Pair<>(value, value))).isEqualTo(new Pair<>(value, value));
        assertThat(copy(new Hooked(value))).isEqualTo(new Hooked(value));
    }

    static Stream<Object> views() {
        Map<Integer, Shot> content = Map.of(1, SHOT, 2, new Shot(8));
        return Stream.concat(
                Stream.of(
                                content,
                                new HashMap<>(content),
                                new LinkedHashMap<>(content),
                                new ConcurrentHashMap<>(content),
                                new TreeMap<>(content).descendingMap(),
                                new ConcurrentSkipListMap<>(content).headMap(2),
                                Collections.unmodifiableMap(new HashMap<>(content)),
                                Collections.synchronizedMap(new HashMap<>(content)))
                        .flatMap(map -> Stream.of(map, map.keySet(), map.values(), map.entrySet())),
                Stream.of(new ArrayList<>(List.of(1, SHOT, 3)).subList(1, 2), Map.entry(SHOT, SHOT)));
    }

    @ParameterizedTest
    @MethodSource("views")
    void aViewKeepsItsInterfacesAndContent(Object view) {
        for (Object copy : List.of(copy(view), copy(new Hooked(view)).content)) {
            assertThat(copy).isInstanceOfAny(Collection.class, Map.class, Map.Entry.class);
            Classes.lineage(view.getClass()).stream()
                    .flatMap(type -> Arrays.stream(type.getInterfaces()))
                    .forEach(type -> assertThat(copy).isInstanceOf(type));
            if (view instanceof Collection<?> elements) {
                assertThat(((Collection<?>) copy).toArray()).containsExactlyInAnyOrder(elements.toArray());
            } else {
                assertThat(copy).isEqualTo(view);
            }
        }
    }

    static Stream<Collection<?>> unmodifiable() {
        return Stream.of(
                List.of(SHOT),
                List.of(1, 2, 3).subList(0, 2),
                Stream.of(SHOT, null).toList(),
                Set.of(SHOT),
                Map.of(1, 2, 3, 4).keySet(),
                Map.of(1, 2, 3, 4).values(),
                Map.of(1, 2, 3, 4).entrySet(),
                Collections.unmodifiableCollection(new ArrayDeque<>(List.of(SHOT))));
    }

    @ParameterizedTest
    @MethodSource("unmodifiable")
    void anUnmodifiableCollectionStaysSo(Collection<?> original) {
        Collection<?> copy = copy(original);
        assertThat(copy.toArray()).containsExactlyInAnyOrder(original.toArray());
        assertThatThrownBy(copy::clear).isInstanceOf(UnsupportedOperationException.class);
    }

    @Test
    void theCopyOfAModifiableViewIsModifiable() {
        Set<Integer> keys = copy(new HashMap<>(Map.of(1, 1, 2, 2)).keySet());
        keys.remove(1);
        assertThat(keys).containsExactly(2);
    }

    static Stream<Collection<?>> ordered() {
        Map<Integer, String> linked = new LinkedHashMap<>();
        Stream.of(5, 3, 9, 1, 7).forEach(key -> linked.put(key, "v" + key));
        return Stream.of(
                new LinkedHashSet<>(linked.keySet()),
                linked.keySet(),
                linked.values(),
                linked.entrySet(),
                Collections.unmodifiableMap(linked).keySet(),
                new TreeMap<>(linked).descendingKeySet(),
                new TreeMap<>(linked).values(),
                new ArrayDeque<>(linked.keySet()),
                new EnumMap<>(Map.of(Colour.RED, 3, Colour.GREEN, 1, Colour.BLUE, 2)).values());
    }

    @ParameterizedTest
    @MethodSource("ordered")
    void anOrderedCollectionKeepsItsOrder(Collection<?> original) {
        assertThat(copy(original).toArray()).containsExactly(original.toArray());
    }

    @Test
    void comparatorsAreKept() {
        TreeSet<String> names = copy(new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
        Collections.addAll(names, "a", "A", "B");
        assertThat(names).containsExactly("a", "B");

        PriorityQueue<Integer> queue = copy(new PriorityQueue<Integer>(Comparator.reverseOrder()));
        Collections.addAll(queue, 1, 3, 2);
        assertThat(queue.peek()).isEqualTo(3);
    }

    @Test
    void accessOrderIsKept() {
        Map<Integer, Integer> cache = new LinkedHashMap<>(4, 1, true);
        cache.put(1, 1);
        cache.put(2, 2);
        Map<Integer, Integer> copy = copy(cache);
        assertThat(copy.get(1)).isEqualTo(1);
        assertThat(copy.keySet()).containsExactly(2, 1);
    }

    @Test
    void equalKeysOfAnIdentityMapStayApart() {
        IdentityHashMap<Shot, Integer> map = new IdentityHashMap<>();
        map.put(new Shot(1), 1);
        map.put(new Shot(1), 2);
        assertThat(copy(map)).hasSize(2);
        assertThat(copy(map.keySet())).hasSize(2);
    }

    @Test
    void stateThatEqualsIgnoresIsKept() {
        Properties defaults = new Properties();
        defaults.setProperty("depth", "3");
        assertThat(copy(new Properties(defaults)).getProperty("depth")).isEqualTo("3");
        assertThat(copy(new ArrayBlockingQueue<>(5)).remainingCapacity()).isEqualTo(5);
        assertThat(copy(Pattern.compile("a", Pattern.CASE_INSENSITIVE)).flags()).isEqualTo(Pattern.CASE_INSENSITIVE);
        assertThat(copy(new Random(1)).nextLong()).isEqualTo(new Random(1).nextLong());
        assertThat(copy(new AtomicLong(4))).hasValue(4);
        assertThat(copy(new AtomicReference<>(SHOT))).hasValue(SHOT);

        Map<Colour, Shot> empty = copy(new EnumMap<Colour, Shot>(Colour.class));
        empty.put(Colour.RED, SHOT);
        assertThat(empty).containsOnlyKeys(Colour.RED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aByteBufferKeepsItsState(boolean direct) {
        ByteBuffer original =
                (direct ? ByteBuffer.allocateDirect(8) : ByteBuffer.allocate(8)).putLong(0, 0x0102030405060708L);
        ByteBuffer copy = copy(original.asReadOnlyBuffer()
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(1)
                .limit(3));
        assertThat(copy.isDirect()).isEqualTo(direct);
        assertThat(copy.isReadOnly()).isTrue();
        assertThat(List.of(copy.position(), copy.limit())).containsExactly(1, 3);
        assertThat(copy.clear().getLong()).isEqualTo(0x0807060504030201L);
    }

    @Test
    void anExceptionKeepsItsStackAndEvenACyclicCause() {
        Exception outer = new IllegalStateException("outer");
        outer.initCause(new IOException("inner", outer));
        outer.addSuppressed(new ArithmeticException("aside"));
        Exception copy = copy(outer);
        assertThat(copy.getMessage()).isEqualTo("outer");
        assertThat(copy.getStackTrace()).isEqualTo(outer.getStackTrace());
        assertThat(copy.getSuppressed()[0]).hasMessage("aside");
        assertThat(copy.getCause().getClass()).isEqualTo(IOException.class);
        assertThat(copy.getCause().getCause()).isSameAs(copy);
    }
}
