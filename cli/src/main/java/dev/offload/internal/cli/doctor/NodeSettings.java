package dev.offload.internal.cli.doctor;

import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags of {@code offload run} that say where ranks are, and how they start. */
final class NodeSettings {
    @Option(names = "--hosts", paramLabel = "NODES", description = "Check these nodes, as in n1:4,n2:4.")
    String hosts = "";

    @Option(names = "--hostfile", paramLabel = "PATH", description = "The same, from a host file.")
    String hostfile = "";

    @Option(names = "--dir", paramLabel = "PATH", description = "The run's folder. Default: the working folder.")
    String dir = "";

    @Option(names = "--file-system", paramLabel = "FILE_SYSTEM", description = "auto, local or shared.")
    String fileSystem = "";

    @Option(names = "--transport", paramLabel = "TRANSPORT", description = "auto, one-sided or two-sided.")
    String transport = "";

    @Option(names = "--network", paramLabel = "NETWORK", description = "tcp, ucx or ofi.")
    String network = "";

    @Option(names = "--interface", paramLabel = "INTERFACE", description = "Between nodes, such as ib0 or 10.1.0.0/16.")
    String networkInterface = "";

    @Option(names = "--rank-jvm-flag", paramLabel = "FLAG", description = "A flag for the ranks' JVMs. Repeatable.")
    List<String> rankJvmFlags = new ArrayList<>();

    @Option(names = "--rank-env", paramLabel = "NAME=VALUE", description = "A variable for the ranks. Repeatable.")
    List<String> rankVariables = new ArrayList<>();

    Map<Setting, String> given() {
        Map<Setting, String> given = new EnumMap<>(Map.of(
                Setting.HOSTS,
                hosts,
                Setting.HOSTFILE,
                hostfile,
                Setting.DIR,
                dir,
                Setting.FILE_SYSTEM,
                fileSystem,
                Setting.TRANSPORT,
                transport,
                Setting.NETWORK,
                network,
                Setting.INTERFACE,
                networkInterface,
                Setting.RANK_JVM_FLAG,
                Words.join(rankJvmFlags),
                Setting.RANK_ENV,
                Words.join(rankVariables)));
        given.values().removeIf(String::isEmpty);
        return given;
    }
}
