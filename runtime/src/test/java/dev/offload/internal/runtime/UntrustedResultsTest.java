package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.internal.runtime.ReadOnlyValuesTest.Costly;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A run does not go on with results that it has found cause to doubt. */
class UntrustedResultsTest extends WithRunFolder {
    private static final int TOO_LONG_TO_DIGEST = 4 << 20;

    @Offload
    static long countAndTime(@InOut double[] cells) {
        cells[0]++;
        return System.nanoTime();
    }

    @Offload
    static double draw(@InOut double[] cells) {
        cells[0] = Math.random();
        return cells[0];
    }

    /** The two strings collide, so their order is that in which they were added. */
    @Offload
    static Set<String> countInAnyOrder(@InOut double[] cells) {
        cells[0]++;
        return new HashSet<>(Probe.isOpen("again") ? List.of("Aa", "BB") : List.of("BB", "Aa"));
    }

    private static Resident<double[]> drawn(OffloadRuntime runtime, int length) {
        Resident<double[]> data = runtime.resident(new double[length]);
        UntrustedResultsTestTasks.on(runtime).draw(data).join();
        return data;
    }

    private static Resident<double[]> counted(OffloadRuntime runtime) {
        int length = TOO_LONG_TO_DIGEST;
        Resident<double[]> data = runtime.resident(new double[length]);
        UntrustedResultsTestTasks.on(runtime).countInAnyOrder(data).join();
        return data;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, TOO_LONG_TO_DIGEST})
    void aWriterThatReturnsSomethingElseInARebuildFailsTheRun(int length) {
        assertThatThrownBy(() -> run((runtime, tasks) -> {
                    Resident<double[]> data = drawn(runtime, length);
                    WithRuntime.failureOf(CellsTasks.on(runtime).spoil(data, 1));
                    data.read();
                }))
                .hasMessageContainingAll("UntrustedResultsTest.draw", "repeatable = false");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, TOO_LONG_TO_DIGEST})
    void alsoIfTheJournalHasAnsweredIt(int length) throws Exception {
        runAndCrash((runtime, tasks) -> drawn(runtime, length));

        assertThatThrownBy(() -> run((runtime, tasks) -> drawn(runtime, length).read()))
                .hasMessageContainingAll("UntrustedResultsTest.draw", "repeatable = false");
    }

    @Test
    void aWriterThatWritesTheSameMayReturnATime() throws Exception {
        Main main = (runtime, tasks) -> {
            Resident<double[]> data = runtime.resident(new double[1]);
            UntrustedResultsTestTasks.on(runtime).countAndTime(data).join();
            if (Probe.isOpen("again")) {
                assertThat(data.read()).containsExactly(1);
            }
        };
        runAndCrash(main);
        Probe.open("again");
        run(main);
    }

    @Test
    void anotherHashOrderIsNoDifference() throws Exception {
        runAndCrash((runtime, tasks) -> counted(runtime));
        Probe.open("again");

        run((runtime, tasks) -> assertThat(counted(runtime).read()).startsWith(1));
    }

    @Test
    void resultsThatMayRestOnAChangedInputAreResumedOnlyOnRequest() throws Exception {
        assertThatThrownBy(() -> run(settings().ranks(1), (runtime, tasks) -> {
                    ReadOnlyValuesTestTasks own = ReadOnlyValuesTestTasks.on(runtime);
                    Resident<Costly> data = runtime.resident(new Costly());
                    own.count(data).join();
                    own.look(data, false).join();
                    own.look(data, false).join();
                    own.look(data, true).join();
                    data.read();
                }))
                .hasMessageContaining("calls that were not checked");

        assertThatThrownBy(() -> run(squares(1))).hasMessageContainingAll("ReadOnlyValuesTest.look", "--keep-results");
        run(settings().keepResults(true), squares(1));
        assertThat(run(squares(1)).ran()).isEmpty();
    }
}
