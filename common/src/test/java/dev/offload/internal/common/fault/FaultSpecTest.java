package dev.offload.internal.common.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultSpecTest {
    @Test
    void readsClausesInAnyOrderAndLetterCase() {
        FaultSpec fault = FaultSpec.parse(" Freeze-Rank call 3\tOF Survey.image at TASK-START for 2s on N2 ");

        assertThat(fault.action()).isEqualTo(FaultAction.FREEZE_RANK);
        assertThat(fault.point()).isEqualTo(FaultPoint.TASK_START);
        assertThat(fault.method()).isEqualTo("Survey.image");
        assertThat(fault.call()).isEqualTo(3);
        assertThat(fault.lasting()).hasSeconds(2);
        assertThat(fault.node()).isEqualTo("n2");
    }

    @Test
    void aFaultFiresOnceUnlessItRecurs() {
        assertThat(FaultSpec.parse("kill-host after 1s").times()).isEqualTo(1);
        assertThat(FaultSpec.parse("kill-rank every 1s").times()).isEqualTo(FaultSpec.UNLIMITED);
        assertThat(FaultSpec.parse("kill-rank every 1s times 5").times()).isEqualTo(5);
    }

    @Test
    void anEmptyFaultGetsAnExample() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FaultSpec.parse(" "))
                .withMessageContaining("kill-rank at task-start");
    }

    /** The brackets mark the word that the message must underline. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        [kill] at task-start                    | is not a fault. Did you mean kill-rank? Choose from: kill-rank, freeze-rank
        kill-rank [when] task-start             | is not a keyword
        kill-rank at [noon]                     | is not a point. Choose from: rank-start
        kill-rank at [task-strat]               | Did you mean task-start?
        kill-rank [at]                          | needs a value
        kill-rank after 1s [after] 2s           | is given twice
        kill-rank after [soon]                  | is not a duration
        kill-rank at task-start call [0]        | is not a whole number from 1
        kill-rank every 1s seed [-1]            | is not a whole number from 0
        [kill-rank] on n1                       | say when
        [slow-rank] at task-start               | say for how long
        slow-rank for 1s [at] after-journal     | needs a point on a rank
        kill-rank [for] 2s after 1s             | kill-rank has no duration
        fail-spawn [at] rank-init               | fail-spawn has no point
        kill-rank at task-start [after] 1s      | not both
        kill-rank after 1s [every] 1s           | goes with neither
        kill-rank after 1s [seed] 7             | goes with 'every'
        kill-rank after 1s [times] 2            | comes once
        kill-rank at task-start [spawn] 2       | a point of start-up
        kill-rank at rank-init [of] Survey.image | a point of a task
        [kill-store] after 1s                   | say where
        kill-rank [at] store-spill              | goes with kill-store
        kill-store at store-write [call] 2      | a point of a task
        """)
    void aMistakeIsExplainedAndUnderlined(String marked, String problem) {
        String text = marked.replaceAll("[\\[\\]]", "");
        int start = marked.indexOf('[');
        String underline = " ".repeat(start) + "^".repeat(marked.indexOf(']') - start - 1);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> FaultSpec.parse(text))
                .withMessageContaining(problem)
                .withMessageEndingWith("\n  " + text + "\n  " + underline);
    }
}
