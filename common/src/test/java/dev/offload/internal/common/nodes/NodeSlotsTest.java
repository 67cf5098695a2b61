package dev.offload.internal.common.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeSlotsTest {
    private static final List<NodeSlots> FOUR_AND_TWO = List.of(new NodeSlots("n1", 4), new NodeSlots("n2", 2));

    @TempDir
    Path temp;

    @ParameterizedTest
    @ValueSource(strings = {"n1:4,n2:2", " n1:4, n2:2, ", "n1:4 n2:2", "N1:3,n2,n1,N2"})
    void readsAHostList(String hosts) {
        assertThat(NodeSlots.parseList(hosts)).isEqualTo(FOUR_AND_TWO);
    }

    @Test
    void aUsersNameKeepsItsLetterCase() {
        assertThat(NodeSlots.parseList("Ada@N1.Example:2")).containsExactly(new NodeSlots("Ada@n1.example", 2));
    }

    @ParameterizedTest
    @CsvSource({"n1:0, 0", "n1:many, many", "n1:2:3, 2:3", "-oFlag:1, -oFlag", "',', ','"})
    void namesWhatIsWrongInAHostList(String hosts, String culprit) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> NodeSlots.parseList(hosts))
                .withMessageStartingWith("'" + culprit + "'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "n1 slots=4\nn2 slots=2\n",
                "n1 slots=4\r\nn2 slots=2\r\n",
                "n1 slots=4\rn2 slots=2",
                "\uFEFFn1 slots=4\nn2 slots=2",
                "\tn1\tslots=4\t\n\n  \nn2\u00A0slots = 2 ",
                "# rack 1\nn1 slots=4 # größer\n#n3 slots=9\nn2 slots=2#new",
                "N1 SLOTS=4\nN2 Slots=2",
                "// rack 1\nn1 slots=4 // big\n/* n3\nn4 */ n2 /* new */ slots=2",
                "n1 cpu-max=4\nn2 max_count=2\nn3 slots=0",
                "n1 slots=4\nn2 slots=2\nn3.site slots=1\n^n3",
                "n1 slots=4\nrank 0=n2 slot=0:1\nrank 1 = n2 slot=1",
                "n1 slots=4 max-slots=8\nn2 max_slots=2",
                "n1 cpu=3\nn2\nN2\nn1 count=1"
            })
    void readsAHostFileHoweverItWasTyped(String content) throws IOException {
        assertThat(NodeSlots.readHostfile(hostfile(content))).isEqualTo(FOUR_AND_TWO);
    }

    @Test
    void readsPortsAndUsers() throws IOException {
        assertThat(NodeSlots.readHostfile(hostfile("n1 port=2222 slots=2\nn2 user-name=Ada count=1\nn1")))
                .containsExactly(new NodeSlots("n1", 3, 2222), new NodeSlots("Ada@n2", 1));
        assertThatThrownBy(() -> NodeSlots.readHostfile(hostfile("n1 port=1\nn1 port=2")))
                .hasMessageContaining("'n1' has the ports 1 and 2");
    }

    @Test
    void aNameAddsUpWithItselfInOneDomainButNamesThatDifferAfterADotDoNot() {
        assertThat(NodeSlots.parseList("n1,n1.site:2,ada@n1")).containsExactly(new NodeSlots("ada@n1", 4));
        assertThat(NodeSlots.parseList("worker.2.job,worker.3.job,worker,10.0.0.1,10"))
                .hasSize(5);
    }

    @Test
    void aNodeThatIsListedOnceWithoutACountHasNoLimit() throws IOException {
        assertThat(NodeSlots.readHostfile(hostfile("n1"))).containsExactly(new NodeSlots("n1", NodeSlots.UNSTATED));
    }

    @ParameterizedTest
    @CsvSource({
        "n2 slots=four, four",
        "n2 4, 4",
        "n2 slot=4, slot=4",
        "n2:4, n2:4",
        "slots=4, slots=4",
        "n2 port=65536, 65536",
        "n2 username=-o, -o@n2",
        "n2 /* open, /*"
    })
    void namesTheLineAndTheWordThatAreWrong(String line, String culprit) throws IOException {
        Path file = hostfile("# nodes\nn1\n" + line);

        assertThatThrownBy(() -> NodeSlots.readHostfile(file))
                .isInstanceOf(OffloadException.class)
                .hasMessageStartingWith("the host file " + file + ", line 3: '" + culprit + "'");
    }

    @Test
    void anEmptyOrMissingHostFileIsRefused() throws IOException {
        Path empty = hostfile("# none yet\n");

        assertThatThrownBy(() -> NodeSlots.readHostfile(empty)).hasMessageEndingWith("names no node");
        assertThatThrownBy(() -> NodeSlots.readHostfile(temp.resolve("absent")))
                .hasMessageContaining("absent cannot be read");
    }

    private Path hostfile(String content) throws IOException {
        return Files.writeString(temp.resolve("hosts"), content);
    }
}
