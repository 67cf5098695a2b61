package dev.offload.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.internal.api.RuntimeProvider;
import dev.offload.internal.launch.DefaultRunFolder;
import dev.offload.internal.launch.JvmFlags;
import dev.offload.internal.launch.LaunchFolder;
import dev.offload.internal.launch.ThisNode;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.runtime.fault.FaultInjector;
import dev.offload.internal.runtime.fault.SabotagedRanks;
import dev.offload.internal.runtime.host.FaultPoints;
import dev.offload.internal.runtime.host.HostParts;
import dev.offload.internal.runtime.host.HostRuntime;
import dev.offload.internal.runtime.host.Notices;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.process.ProcessRanks;
import dev.offload.internal.runtime.process.RankCommand;
import dev.offload.internal.runtime.threads.ThreadRanks;
import dev.offload.internal.settings.NodeSlots;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Assembles a host: finds out how it was started, opens the run's storage, and picks the kind of ranks. */
public final class Bootstrap implements RuntimeProvider {
    @Override
    public OffloadRuntime start(Map<Setting, String> fromBuilder) {
        Launch launch = Launch.current();
        LaunchFolder launcher = launch == null ? null : launch.folder();
        Map<Setting, String> explicit = new EnumMap<>(Setting.class);
        explicit.putAll(launch == null ? Map.of() : launch.settings());
        explicit.putAll(fromBuilder);
        Settings settings = Settings.resolve(explicit, System.getProperties(), System.getenv());
        PoolSpec pool = poolOf(settings, launcher);
        boolean underMpi = isUnderMpiexec();
        if (underMpi) {
            JvmFlags.require(JvmFlags.UNDER_MPI, "running under mpiexec");
            ProcessRanks.requireBindings();
        }
        // Under plain mpiexec, with nobody else to choose a folder or to remove it.
        Optional<Path> ownFolder =
                underMpi && launcher == null && settings.path(Setting.DIR).isEmpty()
                        ? Optional.of(DefaultRunFolder.choose())
                        : Optional.empty();
        RunStorage storage = openStorage(settings, launch, ownFolder);
        Notices notices = new Notices(launcher);
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), Bootstrap.class.getClassLoader());
        try {
            SabotagedRanks ranks = underMpi
                    ? new ProcessRanks(settings, pool, requireNonNull(storage.folder), launcher, notices)
                    : new ThreadRanks(settings, storage.live, loader, launcher);
            FaultPoints faults = launcher != null && launcher.has(LaunchFolder.Fact.FAULT_PLAN)
                    ? new FaultInjector(launcher, ranks)
                    : FaultPoints.NONE;
            HostRuntime runtime = new HostRuntime(new HostParts(
                    settings,
                    pool,
                    ranks,
                    storage.past,
                    () -> new JournalWriter(faults.watch(storage.store.openJournal()), storage.classPathDigest),
                    loader,
                    notices,
                    faults,
                    () -> Optional.ofNullable(launcher)
                            .ifPresent(folder -> folder.add(LaunchFolder.Fact.PROGRESS, true)),
                    finished -> {
                        storage.close();
                        ownFolder.ifPresent(folder -> removeOrPointTo(folder, finished, notices));
                    }));
            if (launch != null && !underMpi) {
                launch.runtimes().add(runtime);
            }
            return runtime;
        } catch (IOException e) {
            storage.close();
            throw new OffloadException("the ranks cannot be set up: " + e, e);
        }
    }

    /** A task's own runtime, and a rank's child process, have the variable too, but MPI is not theirs to use. */
    private static boolean isUnderMpiexec() {
        return System.getenv("OMPI_COMM_WORLD_SIZE") != null && System.getenv(RankCommand.RANK_VARIABLE) == null;
    }

    private static RunStorage openStorage(Settings settings, @Nullable Launch launch, Optional<Path> ownFolder) {
        LaunchFolder launcher = launch == null ? null : launch.folder();
        Optional<Path> folder = settings.path(Setting.DIR)
                .or(() -> Optional.ofNullable(launcher)
                        .flatMap(it -> it.first(LaunchFolder.Fact.DEFAULT_DIR))
                        .map(Path::of))
                .or(() -> ownFolder);
        if (folder.isEmpty()) {
            return RunStorage.inMemory(launch == null ? null : launch.memoryStore());
        }
        JvmFlags.require(JvmFlags.JOURNAL, "a journal in a folder");
        return RunStorage.inFolder(folder.get(), settings, launcher);
    }

    private static void removeOrPointTo(Path folder, boolean finished, Notices notices) {
        if (finished) {
            FileUtils.deleteQuietly(folder.toFile());
        } else {
            notices.note(DefaultRunFolder.howToResume(folder));
        }
    }

    private static PoolSpec poolOf(Settings settings, @Nullable LaunchFolder launcher) {
        List<String> lost = launcher == null ? List.of() : launcher.read(LaunchFolder.Fact.LOST_NODES);
        Map<String, Integer> slots = new LinkedHashMap<>();
        for (NodeSlots node : settings.nodes()) {
            if (!lost.contains(ThisNode.shorten(node.name()))) {
                slots.put(node.name(), node.slots());
            }
        }
        if (settings.nodes().isEmpty()) {
            slots.put(ThisNode.name(), NodeSlots.UNSTATED);
        } else if (slots.isEmpty()) {
            throw new OffloadException("no node is left for ranks: " + String.join(", ", lost) + " cannot be reached");
        }
        return new PoolSpec(
                settings.ranks(),
                slots,
                settings.duration(Setting.RANK_TIMEOUT).toNanos(),
                settings.duration(Setting.CANCEL_GRACE).toNanos());
    }
}
