package dev.offload.internal.common.openmpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.common.settings.Network;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.common.settings.Transport;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What Open MPI is told for the setting {@code network}. */
public final class NetworkVariables {
    private static final String FAULT_TOLERANCE = "OMPI_MCA_mpi_ft_enable";
    private static final String LAYER = "OMPI_MCA_pml";

    private final Settings settings;
    private final OpenMpi openMpi;
    private boolean checked;

    public NetworkVariables(Settings settings, OpenMpi openMpi) {
        this.settings = settings;
        this.openMpi = openMpi;
    }

    /** Whether MPI tells this process of a peer's death. If not, only the lifeline does, and no collective call is safe. */
    public static boolean reportsDeaths() {
        return !"false".equals(System.getenv(FAULT_TOLERANCE));
    }

    /** Changes an environment that has the {@linkplain OpenMpi#variables usual variables}. One node needs no network. */
    public void applyTo(Map<String, String> environment, boolean oneNode) {
        switch (oneNode ? Network.TCP : settings.network()) {
            case TCP -> useTcp(openMpi.variables(oneNode), environment);
            case UCX -> {
                useWithoutFaultTolerance("ucx", environment);
                // Open MPI would take only one maker's devices.
                environment.putIfAbsent("OMPI_MCA_pml_ucx_tls", "any");
                environment.putIfAbsent("OMPI_MCA_pml_ucx_devices", "any");
            }
            case OFI -> {
                useWithoutFaultTolerance("cm", environment);
                environment.put("OMPI_MCA_mtl", "ofi");
                // As Open MPI's own list, but for tcp, so that this falls back on it as UCX does.
                environment.putIfAbsent(
                        "OMPI_MCA_opal_common_ofi_provider_exclude", "shm,sockets,udp,rstream,usnic,net");
            }
        }
    }

    /** A site's module may have chosen another layer, and parts to go with it. Those crash with fault tolerance on. */
    private static void useTcp(Map<String, String> usual, Map<String, String> environment) {
        if (!Objects.equals(environment.get(LAYER), usual.get(LAYER))) {
            Stream.of(FAULT_TOLERANCE, LAYER, OpenMpi.TRANSPORTS, "OMPI_MCA_osc")
                    .forEach(name -> environment.put(name, usual.get(name)));
        }
    }

    private void useWithoutFaultTolerance(String layer, Map<String, String> environment) {
        if (!checked) {
            check();
            checked = true;
        }
        environment.put(FAULT_TOLERANCE, "false");
        environment.put(LAYER, layer);
    }

    private void check() {
        String name = settings.network().toString();
        if (settings.transport() == Transport.ONE_SIDED) {
            throw new OffloadException("the network " + name
                    + " cannot survive a death in a one-sided call. Leave the setting transport at auto.");
        }
        if (!listParts().contains(":" + name + ":version:")) {
            throw new OffloadException(
                    "the network " + name + " needs an Open MPI that was built with it, and the one in "
                            + openMpi.prefix() + " was not. Name your site's in OFFLOAD_OPENMPI.");
        }
    }

    private String listParts() {
        try {
            Process info = new ProcessBuilder(
                            openMpi.prefix().resolve("bin/ompi_info").toString(), "--parsable")
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return new String(info.getInputStream().readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new OffloadException("Open MPI cannot be asked for its networks: " + e.getMessage(), e);
        }
    }
}
