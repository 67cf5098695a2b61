package dev.offload.internal.launcher.supervisor;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.LaunchFolder.Fact;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** How the hosts of one launch have ended so far, and what that means for the run. */
final class HostExits {
    private final LaunchFolder launch;
    private final int hosts;
    /** By host, in the order of their ending. */
    private final Map<String, Integer> statuses = new LinkedHashMap<>();

    HostExits(LaunchFolder launch, int hosts) {
        this.launch = launch;
        this.hosts = hosts;
        for (String line : launch.read(Fact.EXIT_STATUS)) {
            String[] hostAndStatus = line.split(" ", 2);
            statuses.put(hostAndStatus[0], Integer.valueOf(hostAndStatus[1]));
        }
    }

    boolean areAllIn() {
        return statuses.size() == hosts;
    }

    /** Whether some hosts are still in their shutdown hooks, and no other is left for which they could be waiting. */
    boolean areAllExiting() {
        return !areAllIn() && launch.read(Fact.ORDERLY_EXIT).size() == hosts;
    }

    boolean ranOutOfMemory() {
        return launch.has(Fact.MAIN_OUT_OF_MEMORY)
                || failedHosts()
                        .anyMatch(host -> died(host) && requireNonNull(statuses.get(host)) == ExitStatus.OUT_OF_MEMORY);
    }

    /** A host that has succeeded leaves the others to go on. */
    boolean endTheLaunch() {
        return areAllIn() || statuses.values().stream().anyMatch(status -> status != 0);
    }

    /** That of the first host that failed by itself. Empty while it is open. */
    Optional<Integer> status() {
        return failedHosts()
                .map(statuses::get)
                .findFirst()
                .or(() -> areAllIn() && !launch.has(Fact.FOLLOWED) ? Optional.of(0) : Optional.empty());
    }

    /** A death counts before a failure, which it may have caused. */
    Optional<String> relaunchReason() {
        return failedHosts()
                .filter(this::died)
                .findFirst()
                .map(host -> launch.first(Fact.RELAUNCH_REASON)
                        .orElse((hosts == 1 ? "the host" : "host " + host) + " died ("
                                + ExitStatus.describe(requireNonNull(statuses.get(host))) + ")"));
    }

    private Stream<String> failedHosts() {
        List<String> followers = launch.read(Fact.FOLLOWED);
        return statuses.entrySet().stream()
                .filter(exit -> exit.getValue() != 0 && !followers.contains(exit.getKey()))
                .map(Map.Entry::getKey);
    }

    private boolean died(String host) {
        boolean jvmRefused =
                !launch.read(Fact.HOST_STARTED).contains(host) && requireNonNull(statuses.get(host)) <= 128;
        return !jvmRefused && !launch.read(Fact.ORDERLY_EXIT).contains(host);
    }
}
