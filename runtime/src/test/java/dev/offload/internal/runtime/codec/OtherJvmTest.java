package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.bytes.PayloadStream;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the codec in fresh JVMs, which get none of the test runner's flags. */
@Timeout(120)
class OtherJvmTest {
    @Test
    void equalValuesAndTheirCopiesGiveEqualIdentitiesAndNoWarning() throws Exception {
        List<String> here = PrintEncodings.encodings(1);
        assertThat(run(PrintEncodings.class, "-Dseed=2")).isEqualTo(here);
        assertThat(run(PrintEncodings.class, "-Dseed=3")).isEqualTo(here);
    }

    @Test
    void plainValuesDoNotStartKryo() throws Exception {
        assertThat(run(CopyPlainValues.class, "-verbose:class"))
                .anyMatch(line -> line.contains(Codec.class.getName() + " "))
                .noneMatch(line -> line.contains("kryo.Kryo ") || line.contains("kryo.util.Util "));
    }

    @Test
    void aChainOfAnyKindNeedsNoStack() throws Exception {
        assertThat(run(CopyLongChain.class, "-Xss256k")).containsExactly("20000");
    }

    /** Stores a hash that differs between JVMs. */
    private record Shift(DayOfWeek day, int hash) {
        Shift(DayOfWeek day) {
            this(day, Objects.hash(day));
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Shift shift && day == shift.day;
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }

    static final class PrintEncodings {
        public static void main(String[] args) {
            encodings(Integer.getInteger("seed")).forEach(System.out::println);
        }

        /** The seed changes the order of insertion and the identity hashes, but no value. */
        static List<String> encodings(int seed) {
            List<Object> keys = new ArrayList<>(List.of("Aa", "BB", 1, 1L, 2.5, Path.of("a"), Optional.of(Colour.RED)));
            for (DayOfWeek day : DayOfWeek.values()) {
                Node cyclic = new Node(day.name(), null);
                cyclic.link = cyclic;
                Collections.addAll(
                        keys, day, new Pair<>(day, Set.of(day, Colour.BLUE)), cyclic, List.of(day), new Shift(day));
            }
            Collections.shuffle(keys, new Random(seed));
            Map<Object, Object> map = new HashMap<>(16 << seed);
            keys.forEach(key -> map.put(key, new Pair<>(key, seed == 2 ? String.valueOf(new char[] {'v'}) : "v")));
            Map<Object, Object> subclass = new RandomGraphs.Index();
            subclass.putAll(map);
            List<Object> sets =
                    List.of(Set.copyOf(keys), new HashSet<>(keys), Collections.unmodifiableSet(new HashSet<>(keys)));
            List<Object> strings = IntStream.range(0, 3)
                    .<Object>mapToObj(i -> new Hooked(seed == 2 ? "ab".substring(1) : "b"))
                    .toList();
            return Stream.concat(
                            Stream.of(
                                            map,
                                            subclass,
                                            Map.copyOf(map),
                                            new ConcurrentHashMap<>(map),
                                            Collections.unmodifiableMap(map))
                                    .flatMap(each -> Stream.of(each, each.keySet(), each.values(), each.entrySet())),
                            Stream.concat(sets.stream(), Stream.of(strings)))
                    // The copy of a map's values is a list, whose order counts.
                    .flatMap(value -> value instanceof Map || value instanceof Set || value instanceof List
                            ? Stream.of(value, copy(value), new Hooked(value))
                            : Stream.of(value, new Hooked(value)))
                    .map(value -> HexFormat.of()
                            .formatHex(bytesOf(newCodec().encodeKeyed(value).identity())))
                    .toList();
        }
    }

    static final class CopyPlainValues {
        public static void main(String[] args) {
            Codec codec = newCodec();
            codec.decodeAll(new PayloadStream(codec.encodeAll(new Object[] {1, "text", null, new double[100_000]})));
        }
    }

    static final class CopyLongChain {
        public static void main(String[] args) {
            // Each link is 6 objects deep.
            Object value = null;
            for (int depth = 0; depth < 20_000; depth++) {
                value = new Node(null, new Hooked(Map.of(1, Optional.of(new Pair<>(0, new Object[] {value})))));
            }
            value = newCodec().decode(newCodec().encodeKeyed(value).bytes());
            int depth = 0;
            for (; value instanceof Node node; depth++) {
                Optional<?> next = (Optional<?>) ((Map<?, ?>) ((Hooked) node.link).content).get(1);
                value = ((Object[]) ((Pair<?, ?>) next.orElseThrow()).second())[0];
            }
            System.out.println(depth);
        }
    }

    private static List<String> run(Class<?> main, String flag) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process process = new ProcessBuilder(java, flag, "-cp", System.getProperty("java.class.path"), main.getName())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output.lines().toList();
    }
}
