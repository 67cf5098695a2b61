package dev.offload.internal.runtime.process;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.devices.Devices;
import dev.offload.internal.launch.JvmFlags;
import dev.offload.internal.launch.ThisNode;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.folder.RunFolder;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a rank is started. What all ranks share goes in files of the host's private folder, and so on no command line. */
public final class RankCommand {
    /** Set in a rank and its children. */
    public static final String RANK_VARIABLE = "OFFLOAD_IN_RANK";

    static final String TOKEN_FILE = "token";
    private static final String KEEPER = "keeper.sh";
    /** The host's flags that decide what its code does and where its classes come from, as against where it is debugged or how it logs. */
    private static final Pattern INHERITED =
            Pattern.compile("(?s)(-D(?!com.sun.management)|--add-|--enable-|--module-path"
                    + "|-XX:SharedArchiveFile|-Xlog:(cds|aot)\\*=off"
                    + "|-Xmx|-Xss|-XX:Max(RAMPercentage|DirectMemorySize)|-[ed]s?a|-(en|dis)able\\w*assertions).*");

    private final Settings settings;
    private final RunFolder folder;
    private final int port;

    RankCommand(Settings settings, RunFolder folder, byte[] token, int port) throws IOException {
        this.settings = settings;
        this.folder = folder;
        this.port = port;
        try (InputStream script = requireNonNull(RankCommand.class.getResourceAsStream(KEEPER))) {
            Files.copy(script, folder.live().resolve(KEEPER));
        }
        Files.write(folder.live().resolve(TOKEN_FILE), token);
        writeList("java", baseCommand());
        writeList("user-flags", userFlags());
        writeList("variables", variables());
    }

    static Path stagingOf(Path live, RankId rank) {
        return live.resolve("rank-" + rank);
    }

    Path logOf(RankId rank) {
        return folder.logs().resolve("rank-" + rank + ".log");
    }

    /** The keeper's script names these in order, and {@link RankMain} those that it passes on. */
    List<String> forRank(RankId rank, String node, int traps, boolean doomed) {
        return Stream.<Object>of(
                        "bash",
                        folder.live().resolve(KEEPER),
                        folder.live(),
                        logOf(rank).toAbsolutePath(),
                        ThisNode.isNamed(node)
                                ? InetAddress.getLoopbackAddress().getHostAddress()
                                : ThisNode.name(),
                        port,
                        rank.number(),
                        rank.incarnation(),
                        // MPI drops an empty argument. The property tells ranks apart in a list of processes.
                        doomed ? "-XX:+InjectedSpawnFailure" : "-Doffload.rank=" + rank,
                        node,
                        settings.count(Setting.CORES_PER_RANK),
                        traps,
                        Math.max(1, settings.duration(Setting.RANK_TIMEOUT).toSeconds()))
                .map(Object::toString)
                .toList();
    }

    private List<String> baseCommand() {
        List<String> command = new ArrayList<>(List.of(JvmFlags.javaCommand()));
        command.addAll(JvmFlags.all());
        command.addAll(List.of(
                "-XX:ActiveProcessorCount=" + settings.count(Setting.CORES_PER_RANK),
                // Without these, a long loop in a task can keep the lifeline's thread from answering.
                "-XX:+UseCountedLoopSafepoints",
                "-XX:LoopStripMiningIter=1000",
                "-XX:ErrorFile=" + folder.logs().toAbsolutePath().resolve("crash-%p.log"),
                "-Djava.library.path=" + System.getProperty("java.library.path"),
                "-cp",
                System.getProperty("java.class.path")));
        return command;
    }

    private List<String> userFlags() {
        return Stream.concat(
                        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                                .filter(INHERITED.asMatchPredicate()),
                        settings.words(Setting.RANK_JVM_FLAG).stream())
                .toList();
    }

    private List<String> variables() {
        return Stream.concat(
                        Stream.of(RANK_VARIABLE + "=1", "OMP_NUM_THREADS=" + settings.count(Setting.CORES_PER_RANK)),
                        Stream.concat(
                                Devices.rankEnvironment(Path.of(System.getProperty("java.home")), System.getenv())
                                        .entrySet()
                                        .stream()
                                        .map(Object::toString),
                                settings.words(Setting.RANK_ENV).stream()))
                .toList();
    }

    private void writeList(String name, List<String> items) throws IOException {
        Files.writeString(
                folder.live().resolve(name),
                items.stream().map(item -> item + '\0').collect(Collectors.joining()));
    }
}
