package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadExecutor;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LostEffectsTest extends WithRuntime {
    private LostEffectsTestTasks own;
    private OffloadExecutor pool;

    @TempDir
    Path temp;

    @BeforeEach
    void startRanks() {
        start(2);
        own = LostEffectsTestTasks.on(runtime);
        pool = runtime.executor();
    }

    record Writer(Path file) implements Consumer<int[]> {
        @Override
        public void accept(int[] values) {
            try {
                Files.writeString(file, Arrays.toString(values));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    record Ignorer() implements Consumer<int[]> {
        @Override
        public void accept(int[] values) {}
    }

    record Filler(List<Integer> out) implements Runnable {
        @Override
        public void run() {
            out.add(1);
        }
    }

    @Offload
    static void sortFor(int[] values, Consumer<int[]> sink) {
        Arrays.sort(values);
        sink.accept(values);
    }

    @Offload
    static void sortToFile(TaskContext context, int[] values, Path target) {
        Arrays.sort(values);
        new Writer(context.outputFile(target)).accept(values);
    }

    @Offload
    static void sortInto(int[] values, @InOut int[] least) {
        Arrays.sort(values);
        least[0] = values[0];
    }

    @Offload
    static void sortAndCall(TaskContext context, int[] values) {
        Arrays.sort(values);
        var unused = WorkTasks.on(context).square(values[0]);
    }

    @Test
    void workThatChangesOnlyItsCopyFails() {
        long[] out = new long[1];
        List<Task<?>> lost = List.of(
                own.sortFor(new int[] {2, 1}, new Ignorer()),
                own.sortFor(new int[] {2, 1}, sorted -> {}),
                own.sortFor(tasks.echo(new int[] {2, 1}), Input.of(new Ignorer())),
                pool.submit(() -> {
                    Thread.onSpinWait();
                    out[0] = System.nanoTime();
                }),
                pool.submit(() -> Arrays.fill(out, 1), "done"),
                pool.submit(() -> {
                    Thread.sleep(1);
                    out[0] = 1;
                    return null;
                }),
                pool.submit(new Filler(new ArrayList<>())));

        assertThat(lost)
                .allSatisfy(task -> assertThat(failureOf(task))
                        .hasMessageContainingAll("had no effect", "only its own copy", "Return the result"));
    }

    @Test
    void workWithAnotherEffectOrNoChangeSucceeds() {
        Resident<int[]> least = runtime.resident(new int[1]);
        int[] values = {2, 1};

        own.sortFor(values, new Writer(temp.resolve("a"))).join();
        Writer writer = new Writer(temp.resolve("c"));
        own.sortFor(values, sorted -> writer.accept(sorted)).join();
        own.sortFor(values, new Ignorer().andThen(writer)).join();
        own.sortToFile(values, temp.resolve("b")).join();
        own.sortInto(values, least).join();
        own.sortAndCall(values).join();
        own.sortFor(new int[] {1, 2}, new Ignorer()).join();

        assertThat(List.of(temp.resolve("a"), temp.resolve("b")))
                .allSatisfy(file -> assertThat(file).hasContent("[1, 2]"));
        assertThat(pool.submit(() -> values[0]++ > 0 ? 1 : 0).join()).isEqualTo(1);
        assertThat(least.read()).containsExactly(1);
        assertThat(Probe.events()).containsExactly("square 1");
        assertThat(pool.submit(() -> Arrays.sort(values), values).join()).containsExactly(1, 2);
    }

    record Model(Random noise, double weight) {
        double sample() {
            return weight * noise.nextDouble();
        }
    }

    @Offload
    static int draw(Random random) {
        return random.nextInt(1000);
    }

    @Offload
    static int drawFrom(Random random, long seed) {
        random.setSeed(seed);
        return random.nextInt(1000);
    }

    @Test
    void aGeneratorThatTwoCallsDrawFromIsRefused() {
        Random captured = new Random(1);
        Random passed = new Random(1);
        Random shuffling = new Random(1);
        Model model = new Model(new Random(1), 2);
        List<Supplier<Task<?>>> calls = List.of(
                () -> pool.submit(() -> captured.nextInt()),
                () -> own.draw(passed),
                () -> pool.submit(model::sample),
                () -> pool.submit(() -> {
                    List<Integer> cards = new ArrayList<>(List.of(1, 2));
                    Collections.shuffle(cards, shuffling);
                    return cards;
                }));

        for (Supplier<Task<?>> call : calls) {
            call.get().join();
            assertThatIllegalArgumentException()
                    .isThrownBy(call::get)
                    .withMessageContainingAll("draws from a Random", "of its own");
        }
    }

    @Test
    void aGeneratorOfItsOwnOrOneThatIsNotDrawnFromIsNot() {
        Random reseeded = new Random();
        Model model = new Model(new Random(1), 2);
        List<Random> each = List.of(new Random(0), new Random(1));
        for (int i = 0; i < 2; i++) {
            int index = i;
            int expected = new Random(i).nextInt(1000);
            Random mine = new Random(i);

            assertThat(own.draw(new Random(i)).join()).isEqualTo(expected);
            assertThat(own.drawFrom(reseeded, i).join()).isEqualTo(expected);
            assertThat(pool.submit(() -> mine.nextInt(1000)).join()).isEqualTo(expected);
            assertThat(pool.submit(() -> each.get(index).nextInt(1000)).join()).isEqualTo(expected);
            assertThat(pool.submit(model::weight).join()).isEqualTo(2);
        }
    }

    record Counter(AtomicInteger count) implements Callable<Integer> {
        @Override
        public Integer call() {
            return count.incrementAndGet();
        }
    }

    @Test
    void aSharedAtomicMayBeReadButNotChanged() {
        AtomicLong sum = new AtomicLong(5);
        Counter counter = new Counter(new AtomicInteger());

        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.submit(() -> sum.addAndGet(1)).join())
                .withMessageContainingAll("shared AtomicLong", "add it up in main");
        assertThat(pool.submit(() -> sum.get()).join()).isEqualTo(5);
        assertThat(pool.submit(counter).join()).isEqualTo(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.submit(counter).join());
    }
}
