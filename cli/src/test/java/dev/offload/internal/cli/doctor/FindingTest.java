package dev.offload.internal.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FindingTest {
    @Test
    void onlyAWholeFindingIsReadBack() {
        Finding finding = Check.RUN_FOLDER.failed("it is full.\nName another.");

        assertThat(Finding.decode(finding.encode())).contains(finding);
        assertThat(Finding.decode("finding\tRUN_FOWelcome to n2\tOK\ttext")).isEmpty();
    }

    @Test
    void whatANodeHasPrintedCannotSteerTheTerminal() {
        assertThat(Check.SPAWN
                        .failed("no rank ran a task.\n| \033[2JWelcome")
                        .format()
                        .lines()
                        .map(String::strip))
                .containsExactly("FAILED  spawn       no rank ran a task.", "| \\u001b[2JWelcome");
    }
}
