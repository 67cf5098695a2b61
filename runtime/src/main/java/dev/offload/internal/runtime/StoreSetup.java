package dev.offload.internal.runtime;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.common.launch.TemporaryFolders;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.runtime.process.setup.Hello;
import dev.offload.internal.runtime.process.setup.RankCommand;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.store.objects.ValueFolder;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.embedded.EmbeddedNodes;
import dev.offload.internal.values.process.ProcessStores;
import dev.offload.internal.values.setup.Budget;
import dev.offload.internal.values.setup.ProcessIdentity;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.setup.UnlinkedFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prepares a host's value stores, and starts none. A host that is launched again takes over those of the one before. */
final class StoreSetup {
    /** A busy node must not lose its values because its ranks are given little time. */
    private static final long LEAST_TIMEOUT_MILLIS = 5_000;

    /** Enough for a relaunch, and for what a program does before it starts its runtime. */
    private static final long LEAST_GRACE_MILLIS = 300_000;

    private record Left(EmbeddedNodes nodes, ValueFolder folder, List<String> lostNodes) {}

    private static final Map<LaunchFolder, Left> LEFT = Collections.synchronizedMap(new WeakHashMap<>());

    private final Settings settings;
    private final @Nullable LaunchFolder launcher;
    private @Nullable Left embedded;

    StoreSetup(Settings settings, @Nullable LaunchFolder launcher) {
        this.settings = settings;
        this.launcher = launcher;
    }

    /** Takes over those that a killed host with the same folder has left, unless a node has been lost since. */
    EmbeddedNodes inProcess(ValueFolder folder) {
        Left left = launcher == null ? null : LEFT.remove(launcher);
        boolean usable = left != null && left.folder.equals(folder) && left.lostNodes.equals(lostNodes());
        if (left != null && !usable) {
            left.nodes.close();
        }
        EmbeddedNodes nodes = left != null && usable
                ? left.nodes
                : new EmbeddedNodes(budget(), spillFolders(), new EmbeddedNodes.Environment() {});
        embedded = new Left(nodes, folder, lostNodes());
        return nodes;
    }

    /** For a host in the test harness's JVM, whose stores outlive it as processes would. False if no host will follow. */
    boolean leaveToNextHost() {
        return launcher != null
                && embedded != null
                && launcher.has(LaunchFolder.Fact.RELAUNCH_REASON)
                && LEFT.putIfAbsent(launcher, embedded) == null;
    }

    private List<String> lostNodes() {
        return launcher == null ? List.of() : launcher.read(LaunchFolder.Fact.LOST_NODES);
    }

    Stores asProcesses(RunFolder folder, Collection<String> nodes, int hosts) throws IOException {
        Path journal = RunFolder.journalOf(folder.path()).toAbsolutePath();
        Path memory = launcher != null ? launcher.path() : folder.live();
        Optional<StoreSpec> earlier = findEarlier(journal, memory);
        StoreSpec spec = earlier.isPresent() ? earlier.get() : newSpec(journal, folder.logs(), nodes, hosts);
        String name = spec.lease().getFileName().toString();
        if (earlier.isEmpty()) {
            if (launcher != null) {
                launcher.add(LaunchFolder.Fact.STORE_LEASES, spec.lease());
            }
            spec.write(memory.resolve(name));
            Files.createFile(spec.lease());
        }
        Path specFile = Files.copy(memory.resolve(name), folder.live().resolve(RankCommand.STORE_SPEC_FILE));
        Files.writeString(
                folder.live().resolve(RankCommand.STORE_FOLDER_FILE),
                spec.folderOn("").toString());
        return new ProcessStores(specFile, memory.resolve(name + ".addresses"), ThisNode.name());
    }

    /** Ends any stores that are left of another command: this one holds the run's folder now. */
    private static Optional<StoreSpec> findEarlier(Path journal, Path memory) throws IOException {
        Optional<StoreSpec> found = Optional.empty();
        try (DirectoryStream<Path> leases = Files.newDirectoryStream(journal, StoreProcesses.LEASE_PREFIX + "*")) {
            for (Path lease : leases) {
                Path kept = memory.resolve(lease.getFileName());
                if (Files.exists(kept)) {
                    found = Optional.of(StoreSpec.read(kept));
                } else {
                    StoreProcesses.end(lease);
                }
            }
        }
        return found;
    }

    private StoreSpec newSpec(Path journal, Path logs, Collection<String> nodes, int hosts) {
        long owner = Optional.ofNullable(launcher)
                .flatMap(facts -> facts.first(LaunchFolder.Fact.SUPERVISOR_PID))
                .map(Long::valueOf)
                .orElse(ProcessHandle.current().pid());
        long startMillis = settings.duration(Setting.START_TIMEOUT).toMillis();
        return new StoreSpec(
                journal.resolve(StoreProcesses.LEASE_PREFIX + Long.toUnsignedString(UnlinkedFile.randomNumber(), 36)),
                new String(Hello.newToken(), US_ASCII),
                ProcessIdentity.of(owner),
                nodes.stream().allMatch(ThisNode::isNamed) ? "" : RankCommand.hostAddress(settings),
                budget(),
                hosts,
                spillFolders(),
                logs,
                Math.max(
                        LEAST_TIMEOUT_MILLIS,
                        settings.duration(Setting.RANK_TIMEOUT).toMillis()),
                Math.max(LEAST_TIMEOUT_MILLIS, startMillis),
                Math.max(LEAST_GRACE_MILLIS, 2 * startMillis));
    }

    private long budget() {
        return settings.has(Setting.STORE_MEMORY) ? settings.bytes(Setting.STORE_MEMORY) : Budget.DEFAULT;
    }

    private List<Path> spillFolders() {
        return settings.path(Setting.SPILL_DIR)
                .map(List::of)
                .orElseGet(() -> Stream.concat(TemporaryFolders.candidates().stream(), Stream.of(Path.of("/tmp")))
                        .toList());
    }
}
