package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** What the ranks do about a task that changes an {@code @In} value. */
class ReadOnlyValuesTest extends WithRuntime {
    /** Its digest takes so long that no short call can hide it, and one uses up what a method may spend in advance. */
    static final class Costly implements Serializable {
        int count;

        void spoilIf(boolean spoil) {
            count += spoil ? 100 : 0;
        }

        private void writeObject(ObjectOutputStream out) throws IOException {
            long end = System.nanoTime() + 40_000_000;
            while (System.nanoTime() < end) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
            out.defaultWriteObject();
        }
    }

    static final class Model {
        double[] weights = {1};
        transient Double cachedFirst;
    }

    @Offload
    static int look(@In Costly value, boolean spoil) {
        value.spoilIf(spoil);
        return value.count;
    }

    @Offload
    static void count(@InOut Costly value) {
        value.count++;
    }

    @Offload
    static double cache(@In Model model) {
        model.cachedFirst = model.weights[0];
        return model.cachedFirst;
    }

    @Offload
    static int scribbleAndWait(@In double[] cells) throws InterruptedException {
        Cells.overwrite(cells);
        Probe.stopAt("gate");
        return 0;
    }

    @Offload
    static int scribbleAndThrow(@In double[] cells) {
        Cells.overwrite(cells);
        throw new IllegalStateException("its own error");
    }

    private ReadOnlyValuesTestTasks own;
    private CellsTasks cells;

    @Override
    void start(OffloadRuntime.Builder settings) {
        super.start(settings);
        own = ReadOnlyValuesTestTasks.on(runtime);
        cells = CellsTasks.on(runtime);
    }

    @Test
    void theFirstCallIsCheckedByDefaultAndSoIsEachAfterOneIsCaught() {
        start(1);
        Resident<Costly> data = runtime.resident(new Costly());

        assertThat(failureOf(own.look(data, true))).hasMessageContaining("changed a resident that it takes as @In");
        assertThat(own.look(data, false).join()).isZero();
        assertThat(own.look(data, false).join()).isZero();
        assertThat(failureOf(own.look(data, true))).hasMessageContaining("changed a resident");
    }

    @Test
    void aChangeToAnyOtherInputFailsTheTaskToo() {
        start(1);

        assertThat(failureOf(cells.scribble(Input.of(new double[1]))))
                .hasMessageContaining("changed 'cells', which it takes as @In");
    }

    @Test
    void aTransientCacheIsNoChange() {
        start(1);

        assertThat(own.cache(runtime.resident(new Model())).join()).isEqualTo(1);
    }

    @Test
    void aTaskThatThrowsLeavesNoChangeBehind() {
        start(1);
        Resident<double[]> data = runtime.resident(new double[] {4});

        assertThat(failureOf(own.scribbleAndThrow(data))).hasMessageContaining("its own error");
        assertThat(cells.first(data).join()).isEqualTo(4);
    }

    @Test
    void aCopyThatARunningTaskHasChangedIsNotSent() {
        start(2);
        Resident<double[]> data = runtime.resident(new double[1]);
        cells.add(data, 4).join();
        Task<Integer> scribbler = own.scribbleAndWait(data);
        Probe.awaitEvent("gate");

        assertThat(data.read()).containsExactly(4);
        Probe.open("gate");
        assertThat(failureOf(scribbler)).hasMessageContaining("changed a resident");
    }

    @Test
    void aChangeByAnUncheckedCallStopsTheRunBeforeTheValueLeaves() {
        Resident<Costly> data = changedUnnoticed();

        assertThatThrownBy(data::read).hasMessageContainingAll("ReadOnlyValuesTest.look", "--check-reads");
    }

    @Test
    void aChangeByAnUncheckedCallStopsTheRunBeforeAWriterBuildsOnIt() {
        Resident<Costly> data = changedUnnoticed();

        assertThatThrownBy(own.count(data)::join).hasMessageContaining("calls that were not checked");
    }

    @Test
    void aChangeByAnUncheckedCallStopsTheRunWhenTheResidentIsClosed() {
        changedUnnoticed().close();

        assertThatThrownBy(() -> tasks.square(2).join()).hasMessageContaining("calls that were not checked");
    }

    @Test
    void theSettingChecksEveryCall() {
        start(OffloadRuntime.builder().ranks(1).checkReads(true));
        Resident<Costly> data = runtime.resident(new Costly());
        own.look(data, false).join();
        own.look(data, false).join();

        assertThat(failureOf(own.look(data, true))).hasMessageContaining("changed a resident");
    }

    private Resident<Costly> changedUnnoticed() {
        start(1);
        Resident<Costly> data = runtime.resident(new Costly());
        own.count(data).join();
        own.look(data, false).join();
        own.look(data, false).join();
        assertThat(own.look(data, true).join()).isEqualTo(101);
        return data;
    }
}
