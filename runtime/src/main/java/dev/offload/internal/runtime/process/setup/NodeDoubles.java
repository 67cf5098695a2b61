package dev.offload.internal.runtime.process.setup;

import dev.offload.internal.common.launch.Notice;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Notices when ranks for two of the run's nodes start on the same one. */
final class NodeDoubles {
    private final Map<InetAddress, String> nodeByAddress = new HashMap<>();
    private final Set<String> told = new HashSet<>();

    synchronized Optional<Notice> onCall(String node, InetAddress from) {
        String first = nodeByAddress.computeIfAbsent(from, address -> node);
        return first.equals(node) || !told.add(node)
                ? Optional.empty()
                : Optional.of(Notice.warning("the ranks of " + first + " and " + node + " run on the same node, "
                        + from.getHostAddress() + ", and share its cores and GPUs. List each node under one name."));
    }
}
