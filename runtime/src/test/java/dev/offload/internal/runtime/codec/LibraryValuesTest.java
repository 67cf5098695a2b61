package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Range;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.ImmutableGraph;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.MutableValueGraph;
import com.google.common.graph.ValueGraphBuilder;
import dev.offload.ValueCodec;
import dev.offload.internal.runtime.codec.Samples.Colour;
import it.unimi.dsi.fastutil.ints.Int2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlin.LazyKt;
import kotlin.Unit;
import kotlin.collections.CollectionsKt;
import kotlin.text.Regex;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.Float8Vector;
import org.apache.commons.math3.analysis.interpolation.SplineInterpolator;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.OpenMapRealVector;
import org.apache.commons.math3.random.Well19937c;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ojalgo.matrix.MatrixR064;
import org.ojalgo.matrix.store.R064Store;
import org.ojalgo.matrix.store.SparseStore;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Each value is copied, and then the copy and the original are put to the same use. */
class LibraryValuesTest {
    private static <T> Arguments row(String name, T value, Function<T, Object> use) {
        return arguments(name, value, use);
    }

    private static Arguments printed(Object value) {
        return row(value.getClass().getName(), value, Object::toString);
    }

    static Stream<Arguments> guava() {
        Multimap<String, Integer> multi = HashMultimap.create();
        multi.putAll("a", List.of(1, 2));
        multi.asMap().get("a");
        ImmutableMap<String, Integer> map = ImmutableMap.of("z", 1, "b", 2, "m", 3);
        Multimap<Integer, Integer> roomy = HashMultimap.create(1024, 1024);
        List.of(1, 16, 33, 64).forEach(key -> roomy.putAll(key, List.of(1, 16, 33, 64)));
        MutableGraph<String> graph = GraphBuilder.directed().build();
        graph.putEdge("a", "b");
        graph.putEdge("c", "a");
        MutableValueGraph<Colour, Double> weighted =
                ValueGraphBuilder.directed().build();
        weighted.putEdgeValue(Colour.RED, Colour.BLUE, 2.5);
        return Stream.concat(
                Stream.of(
                                map,
                                map.values(),
                                map.keySet(),
                                multi,
                                multi.get("a"),
                                multi.asMap(),
                                multi.entries(),
                                roomy,
                                ArrayListMultimap.create(multi).asMap(),
                                LinkedHashMultimap.create(multi),
                                ImmutableList.of(1, 2).reverse(),
                                ImmutableSet.of("q", "a").asList(),
                                ImmutableSortedMap.copyOf(map),
                                ImmutableTable.of(1, 2, 3),
                                HashBasedTable.create(ImmutableTable.of(1, 2, 3))
                                        .columnMap(),
                                TreeRangeSet.create(List.of(Range.atLeast(5), Range.closed(1, 2))),
                                Lists.partition(List.of(1, 2, 3), 2),
                                Lists.transform(List.of(1, 2), number -> number * 2),
                                Sets.union(Set.of(1), Set.of(2)),
                                Maps.unmodifiableBiMap(HashBiMap.create(map)).inverse(),
                                HashMultiset.create(List.of(1, 1)),
                                graph,
                                ImmutableGraph.copyOf(graph))
                        .map(LibraryValuesTest::printed),
                Stream.of(
                        row(
                                "edges",
                                graph,
                                copy -> List.of(
                                        copy.successors("a"),
                                        copy.predecessors("a"),
                                        copy.hasEdgeConnecting("b", "a"))),
                        row("weights", weighted, copy -> copy.edgeValue(Colour.BLUE, Colour.RED)),
                        row(
                                "splitter",
                                Splitter.on(CharMatcher.anyOf(",;")).trimResults(),
                                copy -> copy.splitToList("a, b;c"))));
    }

    static Stream<Arguments> kotlin() {
        return Stream.of(
                row("object", Unit.INSTANCE, copy -> copy == Unit.INSTANCE),
                row("companion", Regex.Companion, copy -> copy == Regex.Companion),
                row("empty list", CollectionsKt.emptyList(), copy -> System.identityHashCode(copy)),
                row("lazy", LazyKt.lazy(() -> "late"), copy -> copy.getValue()),
                row("regex", new Regex("a+"), copy -> copy.matches("aa")),
                printed(new kotlin.Pair<>(1, new kotlin.ranges.IntRange(2, 3))));
    }

    static Stream<Arguments> numerics() {
        double[][] rows = {{4, 1}, {2, 3}};
        R064Store store = R064Store.FACTORY.make(2, 2);
        store.fillDiagonal(2.0);
        store.set(0, 1, 5);
        SparseStore<Double> sparse = SparseStore.R064.make(50, 50);
        sparse.set(3, 4, 1.5);
        SummaryStatistics statistics = new SummaryStatistics();
        statistics.addValue(3);
        statistics.addValue(8);
        return Stream.of(
                row("ojAlgo store", store, copy -> copy.multiply(copy).toRawCopy1D()),
                row(
                        "ojAlgo matrix",
                        MatrixR064.FACTORY.copy(store),
                        copy -> copy.invert().toRawCopy1D()),
                row("ojAlgo sparse", sparse, copy -> copy.transpose().doubleValue(4, 3)),
                row("matrix", MatrixUtils.createRealMatrix(rows), copy -> copy.power(2)),
                row(
                        "LU",
                        new LUDecomposition(MatrixUtils.createRealMatrix(rows)),
                        copy -> copy.getSolver().getInverse()),
                row("sparse vector", new OpenMapRealVector(rows[0]), copy -> copy.getNorm()),
                row("distribution", new NormalDistribution(new Well19937c(1), 0, 1), copy -> copy.sample(3)),
                row(
                        "spline",
                        new SplineInterpolator().interpolate(new double[] {0, 1, 2}, new double[] {0, 1, 4}),
                        copy -> copy.value(1.5)),
                printed(statistics),
                printed(Complex.I),
                printed(new Int2DoubleOpenHashMap(Map.of(1, 2.0))),
                printed(IntArrayList.of(3, 1)));
    }

    static Stream<Arguments> others() {
        Table table = Table.create(
                "wells",
                StringColumn.create("name", "b", "a", "b"),
                DoubleColumn.create("depth", 3.0, 1.0, 2.0),
                DateColumn.create("day", LocalDate.of(2020, 1, 1), LocalDate.of(2021, 1, 1), LocalDate.of(2019, 1, 1)));
        var roads = new DefaultDirectedGraph<String, DefaultEdge>(DefaultEdge.class);
        List.of("a", "b", "c").forEach(roads::addVertex);
        roads.addEdge("a", "b");
        roads.addEdge("b", "c");
        return Stream.of(
                row(
                        "Tablesaw",
                        table,
                        copy -> copy.where(copy.stringColumn("name").isEqualTo("b"))
                                .sortOn("day")
                                .print()),
                row(
                        "JGraphT",
                        roads,
                        copy -> DijkstraShortestPath.findPathBetween(copy, "a", "c")
                                .getVertexList()),
                row("Joda", new DateTime(0, DateTimeZone.forID("Europe/Oslo")), copy -> copy.plusMonths(600)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"guava", "kotlin", "numerics", "others"})
    void theCopyDoesWhatTheOriginalDoes(String name, Object value, Function<Object, Object> use) {
        Object copy = newCodec().decode(newCodec().encodeKeyed(value).bytes());
        assertThat(use.apply(copy)).isEqualTo(use.apply(value));
    }

    /** Leaves out the vector's nulls, for brevity. */
    public static final class VectorCodec implements ValueCodec<Float8Vector, double[]> {
        @Override
        public Class<Float8Vector> type() {
            return Float8Vector.class;
        }

        @Override
        public double[] encode(Float8Vector vector) {
            return IntStream.range(0, vector.getValueCount())
                    .mapToDouble(vector::get)
                    .toArray();
        }

        @Override
        public Float8Vector decode(double[] values) {
            Float8Vector vector = new Float8Vector("values", new RootAllocator());
            IntStream.range(0, values.length).forEach(i -> vector.setSafe(i, values[i]));
            vector.setValueCount(values.length);
            return vector;
        }
    }

    @Test
    void anArrowVectorTravelsOnlyWithACodec(@TempDir Path folder) throws IOException {
        try (Float8Vector vector = new VectorCodec().decode(new double[] {1.5, 2.5});
                URLClassLoader loader = UserCodecTest.loaderThatNames(folder, VectorCodec.class.getName())) {
            assertThatThrownBy(() -> copy(vector))
                    .hasMessageContainingAll("org.apache.arrow", "native address", "ValueCodec");
            try (Float8Vector copy = (Float8Vector) new Codec(loader).decode(new Codec(loader).encode(vector))) {
                assertThat(copy.get(1)).isEqualTo(2.5);
                assertThat(copy.getDataBufferAddress()).isNotEqualTo(vector.getDataBufferAddress());
            }
        }
    }
}
