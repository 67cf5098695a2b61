package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test is main. Each case has fields of its own, since they outlive it. */
@SuppressWarnings({"NonFinalStaticField", "StaticAssignmentInConstructor", "MutablePublicArray"})
class StaticFieldsTest extends WithRuntime {
    private StaticFieldsTestTasks own;

    @BeforeEach
    void startRanks() {
        start(2);
        own = StaticFieldsTestTasks.on(runtime);
    }

    static final class Plain {
        static double scale = 1;

        static double scaled(double x) {
            return x * scale;
        }
    }

    interface Shape {
        double area();
    }

    record Scaled(double side) implements Shape {
        @Override
        public double area() {
            return Plain.scaled(side);
        }
    }

    record Unit() implements Shape {
        @Override
        public double area() {
            return 1;
        }
    }

    @Offload
    static double scaled(double x) {
        return Plain.scaled(x);
    }

    @Offload
    static double total(List<Shape> shapes) {
        return shapes.stream().mapToDouble(Shape::area).sum();
    }

    @Offload
    static double parent(TaskContext context) {
        return StaticFieldsTestTasks.on(context).scaled(2).join();
    }

    @Test
    void anAssignedFieldIsRefusedOnEveryWayToItAndOnlyWhileItDiffers() {
        List<Shape> mixed = List.of(new Unit(), new Scaled(2));
        assertThat(own.scaled(2).join()).isEqualTo(2);

        Plain.scale = 1000;
        assertRefused("Plain.scale", () -> own.scaled(2).join());
        assertRefused("Plain.scale", () -> own.total(mixed).join());
        assertRefused("Plain.scale", () -> own.total(Input.of(mixed)).join());
        assertRefused(
                "Plain.scale",
                () -> own.total(List.<Shape>of(() -> Plain.scale)).join());
        assertRefused("Plain.scale", () -> own.parent().join());
        assertRefused(
                "Plain.scale",
                () -> runtime.executor().submit(() -> Plain.scale).join());
        assertRefused(
                "Plain.scale",
                () -> runtime.executor().submit(new Scaled(2)::area).join());
        assertThat(own.total(List.of(new Unit())).join()).isEqualTo(1);

        Plain.scale = 1;
        assertThat(own.total(mixed).join()).isEqualTo(3);
    }

    static final class Computed {
        static final long LOADED_AT = System.nanoTime();
        static Path folder = Path.of("out");
        static int size = Integer.parseInt("4") * 2;
        static long started = System.nanoTime();
        static DoubleUnaryOperator curve = x -> x;

        static {
            Probe.note("initialized");
        }
    }

    @Test
    void aFieldWithAComputedValueIsComparedWithoutRepeatingTheInitializersEffects() {
        var pool = runtime.executor();
        Computed.folder = Path.of("out");
        if (!Probe.isOpen("never")) {
            Computed.size = 9;
        }
        assertThat(pool.submit(() -> Computed.folder).join()).isEqualTo(Path.of("out"));
        assertRefused("Computed.size", () -> pool.submit(() -> Computed.size).join());
        assertThat(pool.submit(() -> Computed.curve.applyAsDouble((double) Computed.started))
                        .join())
                .isNotNull();

        Computed.started = Computed.LOADED_AT - 1;
        Computed.curve = Math::sin;
        assertRefused(
                "Computed.started", () -> pool.submit(() -> Computed.started).join());
        assertRefused(
                "Computed.curve",
                () -> pool.submit(() -> Computed.curve.applyAsDouble(1)).join());
        assertThat(Probe.events()).containsExactly("initialized");
    }

    static final class Options {
        double rate = 0.5;
        String title = "";
    }

    static final class Filled {
        static final double[] WEIGHTS = new double[4096];
        static final List<String> NAMES = new ArrayList<>();
        static final Map<String, int[]> LIMITS = new HashMap<>();
        static final Options OPTIONS = new Options();

        static {
            LIMITS.put("a", new int[] {1});
        }
    }

    @Offload
    static String describe() {
        double[] sorted = Filled.WEIGHTS.clone();
        Arrays.sort(sorted);
        StringBuilder text = new StringBuilder();
        for (String name : Filled.NAMES) {
            text.append(name);
        }
        return text + " " + sorted[0] + " " + Filled.LIMITS.get("a")[0] + " " + Filled.OPTIONS.rate;
    }

    @Test
    void aFinalFieldThatMainFillsIsRefusedIfTheTaskReadsWhatChanged() {
        Arrays.fill(Filled.WEIGHTS, 1);
        assertRefused("Filled.WEIGHTS", () -> own.describe().join());
        Arrays.fill(Filled.WEIGHTS, 0);
        Filled.OPTIONS.title = "which no task reads";
        assertThat(own.describe().join()).isEqualTo(" 0.0 1 0.5");

        Filled.NAMES.add("a");
        assertRefused("Filled.NAMES", () -> own.describe().join());
        Filled.NAMES.clear();
        Filled.LIMITS.get("a")[0]++;
        assertRefused("Filled.LIMITS", () -> own.describe().join());
        Filled.LIMITS.get("a")[0]--;
        Filled.OPTIONS.rate = 2;
        assertRefused("Filled.OPTIONS", () -> own.describe().join());
    }

    static final class Caches {
        static final Map<Integer, Integer> SQUARES = new HashMap<>();
        static final long[] CUBES = new long[10];
        static final int[][] ROWS = {new int[1]};
        static final IntSupplier LATE = () -> Caches.late == 0 ? setLate() : Caches.late;
        static int[] table;
        static int builds;
        static int late;
        static int given;

        static int setLate() {
            late = 1;
            return late;
        }

        static synchronized long lookUp(int n) {
            if (table == null) {
                table = IntStream.range(0, 10).toArray();
                builds++;
            }
            remember(CUBES, n);
            List<int[]> rows = new ArrayList<>();
            rows.add(ROWS[0]);
            rows.forEach(row -> row[0] = n);
            return table[n] + SQUARES.computeIfAbsent(n, k -> k * k) + CUBES[n] + LATE.getAsInt();
        }

        static void remember(long[] memo, int n) {
            memo[n] = (long) n * n * n;
        }
    }

    @Offload
    static long cached(int n) {
        return Caches.lookUp(n);
    }

    @Offload
    static int setsItFirst(int value) {
        Caches.given = value;
        return Caches.given;
    }

    @Test
    void cachesWorkWhenMainUsesThemToo() {
        Caches.given = 7;
        for (int n = 1; n < 5; n++) {
            assertThat(Caches.lookUp(n)).isEqualTo(own.cached(n).join());
            assertThat(own.cached(n + 5).join()).isEqualTo(Caches.lookUp(n + 5));
            assertThat(runtime.executor()
                            .submit(() -> Caches.builds + Caches.SQUARES.size())
                            .join())
                    .isEqualTo(1 + 2 * n);
            assertThat(own.setsItFirst(n).join()).isEqualTo(n);
        }
    }

    static final class Lazy {
        static Options instance;

        static Options instance() {
            if (instance == null) {
                instance = new Options();
            }
            return instance;
        }
    }

    @Offload
    static double rate() {
        return Lazy.instance().rate;
    }

    @Test
    void aLazySingletonIsComparedWithWhatItsGetterWouldMake() {
        assertThat(own.rate().join()).isEqualTo(0.5);
        Lazy.instance().rate = 2;
        assertRefused("Lazy.instance", () -> own.rate().join());
        Lazy.instance = new Options();
        assertThat(own.rate().join()).isEqualTo(0.5);
    }

    static final class OnRanksOnly {
        static String thread = Thread.currentThread().getName();
    }

    @Test
    void aClassThatMainHasNotUsedIsNotInitializedForTheCheck() {
        assertThat(runtime.executor().submit(() -> OnRanksOnly.thread).join()).startsWith("offload-rank-");
    }

    private static void assertRefused(String field, ThrowingCallable call) {
        assertThatIllegalStateException()
                .isThrownBy(call)
                .withMessageContainingAll("reads the static field StaticFieldsTest." + field + ",", "as an argument");
    }
}
