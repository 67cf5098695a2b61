package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Distribution;
import dev.offload.Input;
import dev.offload.Resident;
import dev.offload.Task;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InputsTest extends WithRuntime {
    private ViewsTasks views;
    private CellsTasks cells;

    @BeforeEach
    void startRuntime() {
        start(2);
        views = ViewsTasks.on(runtime);
        cells = CellsTasks.on(runtime);
    }

    @Test
    void aReaderTakesAnyInputAndABufferComesBackAsAnArray() {
        Resident<double[]> resident = runtime.resident(new double[] {1, 2});
        Input<double[]> asInput = resident;
        Task<double[]> task = views.twice(asInput);
        Input<double[]> constant = Input.of(new double[] {100});

        assertThat(views.twice(task).join()).containsExactly(4, 8);
        assertThat(views.twice(constant).join()).containsExactly(200);
        assertThat(Probe.events()).containsOnly("read-only true");
        assertThat(views.total(task, Input.all(List.of(resident, task, constant)))
                        .join())
                .isEqualTo(105);
        assertThat(views.total(resident, runtime.resident(List.of(new double[] {7})))
                        .join())
                .isEqualTo(8);
    }

    @Test
    void aBufferWithoutAMarkIsTheTasksOwnAndCountsUpToItsLimit() {
        int[] given = {0, 8, 9};

        assertThat(views.ownBuffers(given, new short[] {1}, List.of(List.of(new float[] {2})))
                        .join())
                .containsExactly(3, 8);
        assertThat(given).containsExactly(0, 8, 9);
    }

    @Test
    void aByteBufferIsAValueUnlessItIsMarked() {
        ByteBuffer value = ByteBuffer.allocate(3).position(1);
        byte[] five = {5, 0};

        for (Input<byte[]> view : List.of(Input.of(five), runtime.resident(five))) {
            ByteBuffer result = views.bytes(view, Input.of(value)).join();
            assertThat(result.position()).isEqualTo(2);
            assertThat(result.rewind()).isEqualTo(ByteBuffer.wrap(new byte[] {0, 5, 0}));
        }
    }

    @Test
    void onlyBuffersOfNumbersCanBeAllocated() {
        assertThat(failureOf(views.allocateText())).hasMessageContaining("cannot allocate a CharBuffer");
    }

    @Test
    void aResidentWithoutAMarkIsCopiedAsItsWritersLeftIt() {
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.add(data, 5).join();
        Task<Double> first = views.bump(data);
        Task<Double> besideAView = views.bumpBeside(data, data);
        cells.add(data, 10).join();

        assertThat(List.of(first.join(), besideAView.join(), views.bump(data).join()))
                .containsExactly(6.0, 11.0, 16.0);
        assertThat(data.read()).containsExactly(15);
    }

    @Test
    void aCopyIsOfTheVersionAtTheCallEvenAfterASave() {
        Resident<double[]> data = runtime.resident(new double[] {1});

        assertThat(views.addTwice(data, data).join()).isEqualTo(3);
    }

    @Test
    void aWriterMayTakeAListOfManyResidents() {
        List<Resident<double[]>> many = IntStream.range(0, 300)
                .mapToObj(i -> runtime.resident(new double[1]))
                .toList();
        Resident<double[]> total = runtime.resident(new double[1]);
        views.bumpAll(Input.all(many), total).join();
        views.bumpAll(Input.all(many.subList(0, 44)), total).join();

        assertThat(total.read()).containsExactly(344);
        assertThat(many.get(0).read()).containsExactly(0);
    }

    @Test
    void aPartIsOneElementOfAListOrAnArrayOfAnyOrigin() {
        Task<List<long[]>> buckets = views.buckets(4, 5000);
        Task<String[][]> table = views.same(new String[][] {{"a"}, {"b", "c"}});
        Resident<List<double[]>> resident =
                runtime.resident(new ArrayList<>(List.of(new double[] {1}, new double[] {2})));

        assertThat(buckets.join()).hasSize(4).allMatch(bucket -> bucket.length == 5000);
        assertThat(views.same(Input.part(buckets, 2)).join()).startsWith(2, 0).hasSize(5000);
        assertThat(views.same(Input.all(List.of(
                                Input.part(Input.part(table, 1), 1),
                                Input.part(Input.of(List.of("d")), 0),
                                Input.part(Input.all(List.of(views.same("e"))), 0))))
                        .join())
                .containsExactly("c", "d", "e");
        assertThat(views.bump(Input.part(resident, 1)).join()).isEqualTo(3);
        assertThat(resident.read().get(1)).containsExactly(2);
    }

    @Test
    void aPartThatIsNotThereIsNamed() {
        Task<List<long[]>> buckets = views.buckets(2, 1);
        Task<List<String>> none = views.same(Input.<List<String>>of(null));

        assertThatThrownBy(() -> Input.part(buckets, -1)).hasMessageContaining("no element -1");
        assertThatThrownBy(() -> Input.part(Input.of(List.of(1)), 1)).hasMessageContaining("list of size 1");
        assertThat(failureOf(views.same(Input.part(buckets, 2))))
                .hasMessageContaining("Input.part asks for element 2 of a list of size 2");
        assertThat(failureOf(views.same(Input.part(none, 0)))).hasMessageContaining("element 0 of null");
    }

    @Test
    void gangsAndNestedTasksTakeTheSameInputs() {
        Resident<double[]> factor = runtime.resident(new double[1]);
        cells.add(factor, 10).join();
        Task<List<double[]>> members = views.scaled(
                Input.distributed(new double[] {1, 2}, Distribution.block()), factor, Input.all(List.of(factor)));
        cells.add(factor, 1).join();

        assertThat(members.join()).containsExactly(new double[] {20}, new double[] {30});
        assertThat(views.bump(Input.part(members, 1)).join()).isEqualTo(31);
        assertThat(views.parent().join()).isEqualTo("[4.0]2");
    }
}
