package dev.offload.internal.cli.doctor;

import dev.offload.OffloadException;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.common.nodes.NodeSlots;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.nodes.Uplink;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "doctor",
        description = "Try what a run will do on each node: a spawn, a transfer and a kill. Print the network's speed.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DoctorCommand implements Callable<Integer> {
    /** Each has a supervisor and a host on this node. */
    private static final int MOST_PROBES_AT_ONCE = 8;

    @Mixin
    NodeSettings flags;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "How long the checks of one node may take. Default: ${DEFAULT-VALUE}.")
    String timeout = "90s";

    private final List<Finding> findings = new ArrayList<>();
    private volatile @Nullable Path scratch;
    private volatile boolean exiting;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Settings settings = Settings.resolve(flags.given(), System.getProperties(), System.getenv());
        ChildProcesses children = new ChildProcesses(limit());
        // In a hook, so that a signal leaves nothing behind either.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(children)));

        print("Host, on " + ThisNode.name());
        report(HostChecks.java());
        List<String> nodes = settings.nodeNames();
        ThisNode.learnNames(nodes);
        report(HostChecks.openMpi(children, !nodes.stream().allMatch(ThisNode::isNamed)));
        report(checkRunFolder(settings, children.limit()));
        report(RoomChecks.temporaryFolder());
        report(RoomChecks.sharedMemory());
        Optional<Uplink> uplink = checkNetwork(settings, nodes);
        Path folder = scratch;
        if (folder != null && failures() == 0) {
            checkNodes(
                    settings,
                    new NodeCheck(
                            children, flags.given(), uplink.filter(own -> !settings.has(Setting.INTERFACE)), folder));
        } else {
            print("\nRanks cannot be checked until that is mended.");
        }
        long failures = failures();
        print(failures == 0 ? "\nNo check failed." : "\n" + Phrases.count(failures, "check") + " failed.");
        return failures == 0 ? 0 : 1;
    }

    private Duration limit() {
        try {
            return Durations.parse(timeout);
        } catch (IllegalArgumentException e) {
            throw new OffloadException("--timeout: " + e.getMessage());
        }
    }

    /** On another thread, because any call on a stale mount may never return. */
    private Finding checkRunFolder(Settings settings, Duration limit) {
        Path wanted = settings.path(Setting.DIR).orElse(Path.of("")).toAbsolutePath();
        Finding stuck = Check.RUN_FOLDER.failed(
                wanted + " gave no answer in " + Durations.format(limit) + ". Check its mount.");
        return CompletableFuture.supplyAsync(() -> {
                    Path folder = nearestExisting(wanted).resolve("offload-doctor-" + UUID.randomUUID());
                    scratch = folder;
                    return HostChecks.runFolder(folder, settings.choice(Setting.FILE_SYSTEM));
                })
                .completeOnTimeout(stuck, limit.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private Optional<Uplink> checkNetwork(Settings settings, List<String> nodes) {
        try {
            Optional<Uplink> uplink = Uplink.toward(nodes, settings.text(Setting.INTERFACE));
            String network = settings.network().toString();
            if (uplink.isPresent()) {
                report(Check.NETWORK.ok(network + ", on " + uplink.get()
                        + (settings.has(Setting.INTERFACE)
                                ? ", as the setting interface says"
                                : ", which leads to the nodes' names")));
            } else if (nodes.stream().allMatch(ThisNode::isNamed)) {
                report(Check.NETWORK.ok("none is needed on one node"));
            } else {
                report(Check.NETWORK.note(
                        network + ". No node's name has an address here, so the nodes must reach this one as "
                                + ThisNode.name() + ".\nOr name a network in the setting interface."));
            }
            return uplink;
        } catch (OffloadException e) {
            report(Check.NETWORK.failed(String.valueOf(e.getMessage())));
            return Optional.empty();
        }
    }

    private static Path nearestExisting(Path path) {
        Path parent = path.getParent();
        return parent == null || Files.exists(path) ? path : nearestExisting(parent);
    }

    private void checkNodes(Settings settings, NodeCheck check) throws InterruptedException {
        List<NodeSlots> nodes =
                settings.nodes().isEmpty() ? List.of(new NodeSlots(ThisNode.name(), 1)) : settings.nodes();
        ExecutorService threads = Executors.newFixedThreadPool(
                Math.min(MOST_PROBES_AT_ONCE, Runtime.getRuntime().availableProcessors()));
        Map<String, Future<List<Finding>>> probes = new LinkedHashMap<>();
        nodes.forEach(node -> probes.put(node.name(), threads.submit(() -> check.of(node))));
        threads.shutdown();
        for (var probe : probes.entrySet()) {
            print("\nRank, on " + probe.getKey());
            try {
                probe.getValue().get().forEach(this::report);
            } catch (ExecutionException e) {
                report(Check.SPAWN.failed("its run could not be started: " + e.getCause()));
            }
        }
    }

    private void cleanUp(ChildProcesses children) {
        exiting = true;
        children.close();
        Path folder = scratch;
        if (folder != null) {
            CompletableFuture.supplyAsync(() -> FileUtils.deleteQuietly(folder.toFile()))
                    .completeOnTimeout(false, children.limit().toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    private long failures() {
        return findings.stream().filter(Finding::isFailure).count();
    }

    private void report(Finding finding) {
        findings.add(finding);
        print(finding.format());
    }

    /** A probe that a signal has ended says nothing of its node. */
    private void print(String text) {
        if (!exiting) {
            System.out.println(text);
        }
    }
}
