package dev.offload.internal.common.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterfaceChoiceTest {
    private final Uplink ethernet = new Uplink("eth0", InetAddress.getByName("192.168.7.130"), 25);
    private final Uplink infiniBand = new Uplink("ib0", InetAddress.getByName("10.1.2.3"), 16);
    private final InetAddress otherNode = InetAddress.getByName("10.2.0.5");
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path prefix;

    InterfaceChoiceTest() throws IOException {}

    @ParameterizedTest
    @ValueSource(strings = {"ib0", "10.0.0.0/8", "10.1.9.9/16", "10.1.2.3/32"})
    void theSettingIsANameOrASubnet(String wanted) {
        assertThat(Uplink.find(wanted, List.of(ethernet, infiniBand))).isEqualTo(infiniBand);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ib", "10.1.2.4/32", "10.1.0.0/33", "266.1.0.0/16"})
    void anyOtherIsRefusedWithThoseThatThereAre(String wanted) {
        assertThatThrownBy(() -> Uplink.find(wanted, List.of(ethernet, infiniBand)))
                .hasMessageStartingWith("the setting interface is " + wanted)
                .hasMessageEndingWith("It has eth0 (192.168.7.130/25), ib0 (10.1.2.3/16).");
    }

    @Test
    void theHostGetsItsSubnetAndARankItsOwnAddressUntilTheUserChangesIt() {
        choose();
        assertThat(environment).containsEntry(MpiInterfaces.INCLUDE, "192.168.7.128/25");
        assertThat(MpiInterfaces.variableAt(otherNode, environment)).contains(MpiInterfaces.INCLUDE + "=10.2.0.4/31");

        environment.put(MpiInterfaces.INCLUDE, "ib0");
        assertThat(MpiInterfaces.variableAt(otherNode, environment)).isEmpty();
        MpiInterfaces.forget(environment);
        assertThat(environment).containsEntry(MpiInterfaces.INCLUDE, "ib0");
    }

    /** Open MPI refuses to start with both an include and an exclude. */
    @Test
    void aSitesFileOfParametersIsRespected() throws IOException {
        Path file = Files.createDirectory(prefix.resolve("etc")).resolve("openmpi-mca-params.conf");
        Files.writeString(file, "# btl_tcp_if_include = eth0\n");
        choose();
        assertThat(environment).containsKey(MpiInterfaces.INCLUDE);

        MpiInterfaces.forget(environment);
        Files.writeString(file, "pml = ob1\nbtl_tcp_if_exclude=lo,docker0\n");
        choose();
        assertThat(environment).doesNotContainKey(MpiInterfaces.INCLUDE);
        assertThat(MpiInterfaces.variableAt(otherNode, environment)).isEmpty();
    }

    private void choose() {
        environment.put("HOME", prefix.toString());
        environment.putAll(MpiInterfaces.variables(Optional.of(ethernet), Optional.empty(), environment, prefix));
    }
}
