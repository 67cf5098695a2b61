package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Gang;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.store.objects.ValueFolder;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large values that pass through the store, and what the run's folder keeps of them. */
class StoredValuesTest extends WithRunFolder {
    /** Too large for a message, also as an argument. */
    private static final int LENGTH = 40_000;

    static final class Model implements Serializable {
        final long[] weights = new long[LENGTH];

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            Probe.note("decoded");
        }
    }

    @Offload
    static long[] make(long first) {
        Probe.note("make");
        return filled(first);
    }

    @Offload
    static long[] increment(long[] values) {
        Probe.note("increment");
        values[0]++;
        return values;
    }

    @Offload
    static long[] makeMebibytes(int mebibytes, long last) {
        long[] values = new long[mebibytes << 17];
        values[values.length - 1] = last;
        return values;
    }

    /** Reads {@code a} and {@code b} after another task has read {@code other} on this rank. */
    @Offload
    static long lastDigits(TaskContext context, long[] a, long[] b, long other) {
        StoredValuesTestTasks tasks = StoredValuesTestTasks.on(context);
        if (other != 0) {
            Task<long[]> made = tasks.makeMebibytes(1, other);
            tasks.lastDigits(made, made, Input.of(0L)).join();
        }
        return 10 * a[a.length - 1] + b[b.length - 1];
    }

    @Offload(repeatable = false)
    static long[] measure(TaskContext context, Path log) throws IOException, InterruptedException {
        Files.writeString(context.outputFile(log), "measured");
        Probe.stopAt(log.getFileName().toString());
        return new long[4 << 20];
    }

    @Offload
    static long takeLast(long[] values) {
        return values[values.length - 1]--;
    }

    @Offload
    static long weigh(int before, @In Model model, int after) {
        return before + model.weights[0] + after;
    }

    record Shot(long number, Object weights) {}

    @Offload
    static long shoot(Shot before, @In Model model, Shot after) {
        return before.number() + after.number() + (after.weights() == model.weights ? 100 : 0);
    }

    @Offload
    static void adopt(@InOut List<long[]> state, @In long[] start) {
        state.add(start);
    }

    @Offload
    static void advance(@InOut List<long[]> state) {
        state.get(0)[0]++;
    }

    @Offload
    static boolean areOne(long[] array, Object other) {
        return array == (other instanceof List<?> list ? list.get(0) : other);
    }

    @Offload
    static LongBuffer addUp(TaskContext context, @In List<LongBuffer> terms) {
        LongBuffer sum = context.allocate(LongBuffer.class, LENGTH);
        Probe.note("direct " + terms.stream().filter(LongBuffer::isDirect).count());
        return sum.put(0, terms.stream().mapToLong(term -> term.get(0)).sum());
    }

    @Offload
    static long[] delegate(TaskContext context, int children) {
        StoredValuesTestTasks tasks = StoredValuesTestTasks.on(context);
        List<Task<long[]>> results = IntStream.range(0, children)
                .mapToObj(i -> tasks.increment(filled(i / 2)))
                .toList();
        return filled(results.stream().mapToLong(result -> result.join()[0]).sum());
    }

    @Offload
    @Gang(2)
    static long[] byMember(TaskContext context, @In long[] base) {
        Probe.note("member");
        return context.gang().index() == 0 ? new long[] {base[0]} : filled(base[0] + 1);
    }

    private static long[] filled(long first) {
        long[] values = new long[LENGTH];
        values[0] = first;
        return values;
    }

    private static Task<long[]> chain(OffloadRuntime runtime, int steps) {
        StoredValuesTestTasks tasks = StoredValuesTestTasks.on(runtime);
        Task<long[]> last = tasks.make(0);
        for (int step = 0; step < steps; step++) {
            last = tasks.increment(last);
        }
        return last;
    }

    @Test
    void arraysThatARankUsesAgainHoldTheirOwnValues() {
        try (OffloadRuntime runtime = settings().ranks(1).start()) {
            StoredValuesTestTasks tasks = StoredValuesTestTasks.on(runtime);
            Task<long[]> one = tasks.makeMebibytes(1, 1);
            Task<long[]> two = tasks.makeMebibytes(1, 2);
            Task<long[]> longer = tasks.makeMebibytes(2, 3);
            assertThat(tasks.lastDigits(one, one, Input.of(0L)).join()).isEqualTo(11);
            assertThat(tasks.takeLast(one).join()).isEqualTo(1);
            assertThat(tasks.lastDigits(two, one, Input.of(0L)).join()).isEqualTo(21);
            assertThat(tasks.lastDigits(longer, two, Input.of(0L)).join()).isEqualTo(32);
            assertThat(tasks.lastDigits(one, two, Input.of(7L)).join()).isEqualTo(12);
        }
    }

    @Test
    void outputFilesOutliveARankThatLeavesWhileTheirResultIsWritten(@TempDir Path logs) throws Exception {
        List<String> names = List.of("first", "second");
        run(settings().ranks(2), (runtime, tasks) -> {
            List<Task<long[]>> measured = names.stream()
                    .map(logs::resolve)
                    .map(log -> StoredValuesTestTasks.on(runtime).measure(log))
                    .toList();
            names.forEach(Probe::awaitEvent);
            runtime.resize(1);
            names.forEach(Probe::open);
            measured.forEach(Task::join);
        });
        names.forEach(name -> assertThat(logs.resolve(name)).hasContent("measured"));
    }

    @Test
    void onlyWhatMainJoinsIsWrittenAndAResumeNeedsNoMore() throws Exception {
        Main main = (runtime, tasks) -> {
            Task<long[]> last = chain(runtime, 3);
            last.join()[0] = -1;
            assertThat(last.join()[0]).isEqualTo(3);
        };
        run(main);

        assertThat(valueFiles()).hasSize(1);
        assertThat(run(main).ran()).isEmpty();
    }

    @Test
    void aResultThatWasNotWrittenIsMadeAgainOnlyWhenItIsAskedFor() throws Exception {
        run((runtime, tasks) -> chain(runtime, 3).join());

        Start resumed =
                run((runtime, tasks) -> assertThat(chain(runtime, 1).join()[0]).isEqualTo(1));

        assertThat(resumed.ran()).containsExactly("make", "increment");
        assertThat(resumed.warnings()).isEmpty();
    }

    @Test
    void aHeldResultCanBeJoinedAfterTheClose() throws Exception {
        List<Task<long[]>> held = new ArrayList<>();
        Main main = (runtime, tasks) -> {
            held.add(chain(runtime, 1));
            held.add(StoredValuesTestTasks.on(runtime)
                    .with(TaskOptions.none().withKeepResult(false))
                    .make(1));
        };
        run(main);
        run(OffloadRuntime.builder().ranks(1), main);

        assertThat(held).map(task -> task.join()[0]).containsExactly(1L, 1L, 1L, 1L);
        assertThat(valueFiles()).hasSize(1);
    }

    @Test
    void aRunThatThrowsWritesWhatItsStoresHave() throws Exception {
        List<Task<long[]>> held = new ArrayList<>();
        runAndCrash((runtime, tasks) -> {
            held.add(chain(runtime, 1));
            Probe.eventually().until(held.get(0)::isDone);
        });

        assertThat(held.get(0).join()).isEqualTo(filled(1));
        assertThat(run((runtime, tasks) -> chain(runtime, 1).join()).ran()).isEmpty();
    }

    @Test
    void anEqualArgumentIsOneValueWhichItsReadersShare() throws Exception {
        Start start = run(settings().ranks(1), (runtime, tasks) -> {
            for (int i = 0; i < 3; i++) {
                assertThat(StoredValuesTestTasks.on(runtime)
                                .weigh(Input.of(i), Input.of(new Model()), Input.of(10))
                                .join())
                        .isEqualTo(i + 10);
            }
        });

        assertThat(start.ran()).containsExactly("decoded");
    }

    @Test
    void soIsOneBetweenObjectsThatDifferUnlessTheyReferToIt() throws Exception {
        Start start = run(settings().ranks(1), (runtime, tasks) -> {
            Model model = new Model();
            List<Shot> shots = List.of(new Shot(1, new long[1]), new Shot(2, null), new Shot(3, model.weights));
            assertThat(shots.stream()
                            .map(shot -> StoredValuesTestTasks.on(runtime)
                                    .shoot(
                                            Input.of(new Shot(10 * shot.number(), null)),
                                            Input.of(model),
                                            Input.of(shot))
                                    .join()))
                    .containsExactly(11L, 22L, 133L);
        });
        assertThat(start.ran()).containsExactly("decoded", "decoded");
    }

    @Test
    void residentsThatKeepAnEqualArgumentDoNotShareIt() throws Exception {
        run(settings().ranks(1), (runtime, tasks) -> {
            StoredValuesTestTasks own = StoredValuesTestTasks.on(runtime);
            Resident<List<long[]>> one = runtime.resident(new ArrayList<>());
            Resident<List<long[]>> other = runtime.resident(new ArrayList<>());
            own.adopt(one, Input.of(filled(0))).join();
            own.adopt(other, Input.of(filled(0))).join();
            own.advance(one).join();
            assertThat(other.read()).containsExactly(filled(0));
        });
    }

    @Test
    void largeArgumentsShareOnlyWhatTheySharedInTheCall() throws Exception {
        run((runtime, tasks) -> {
            StoredValuesTestTasks own = StoredValuesTestTasks.on(runtime);
            long[] array = filled(1);
            assertThat(Stream.of(array, List.of(array), filled(1), List.of(1))
                            .map(other -> own.areOne(array, other).join()))
                    .containsExactly(true, true, false, false);
        });
    }

    @Test
    void buffersViewResultsArgumentsResidentsAndLists() throws Exception {
        Start start = run((runtime, tasks) -> {
            StoredValuesTestTasks own = StoredValuesTestTasks.on(runtime);
            Task<long[]> ofArgument = own.addUp(Input.of(List.of(filled(1), new long[] {2}, filled(4))));
            assertThat(own.addUp(Input.all(List.of(
                                    ofArgument, own.make(8), Input.of(filled(16)), runtime.resident(filled(32)))))
                            .join())
                    .isEqualTo(filled(63));
        });

        assertThat(start.ran()).containsExactlyInAnyOrder("direct 2", "make", "direct 4");
    }

    @Test
    void nestedCallsAndGangsPassLargeValuesToo() throws Exception {
        Main main = (runtime, tasks) -> {
            StoredValuesTestTasks own = StoredValuesTestTasks.on(runtime);
            Task<List<long[]>> members = own.byMember(own.delegate(12));
            assertThat(members.join()).containsExactly(new long[] {42}, filled(43));
            assertThat(own.increment(Input.part(members, 1)).join()).isEqualTo(filled(44));
        };
        run(main);

        assertThat(run(main).ran()).isEmpty();
    }

    @Test
    void aFolderThatTakesNoValueStopsTheRunByNameAndFailsNoTask() throws Exception {
        run(squares(1));
        Path values = Files.createFile(ValueFolder.ofJournal(journal()).path());
        Main main = (runtime, tasks) -> {
            squares(1).run(runtime, tasks);
            assertThat(chain(runtime, 0).join()).isEqualTo(filled(0));
        };

        assertThatThrownBy(() -> run(main))
                .isExactlyInstanceOf(OffloadException.class)
                .hasMessageContaining(values.toString())
                .hasMessageContaining("can be resumed");

        Files.delete(values);
        assertThat(run(main).ran()).containsExactly("make");
    }
}
