package dev.offload.internal.common.nodes;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The names of the machine that this process runs on. */
public final class ThisNode {
    private static final Path KERNEL_NAME = Path.of("/proc/sys/kernel/hostname");

    /** For each name that was looked up, whether it is this node's. */
    private static final Map<String, Boolean> LOOKED_UP = new ConcurrentHashMap<>();

    private ThisNode() {}

    public static String name() {
        return exactName().toLowerCase(Locale.ROOT);
    }

    /** Asks the kernel, because {@code InetAddress.getLocalHost} may wait for a name server. */
    public static String exactName() {
        try {
            return Files.readString(KERNEL_NAME).strip();
        } catch (IOException notLinux) {
            return "localhost";
        }
    }

    /** It never waits. So it knows a second name, such as {@code n1-ib}, only after {@link #learnNames}. */
    public static boolean isNamed(String node) {
        Boolean known = LOOKED_UP.get(NodeNames.plain(node));
        return known != null ? known : isLoopbackName(node) || NodeNames.match(node, name());
    }

    /** Looks up those of a run's nodes whose names alone do not show that they are this one. */
    public static void learnNames(Collection<String> nodes) {
        String own = name();
        List<String> unclear = new ArrayList<>(nodes);
        unclear.removeIf(node -> isLoopbackName(node) || NodeNames.plain(node).equals(own));
        // On n1.site, n1 is this node. But on a node called worker, worker.2.job may be another.
        unclear.removeIf(node -> NodeNames.match(node, own) && own.startsWith(NodeNames.plain(node)));
        if (!unclear.isEmpty()) {
            List<InetAddress> addresses =
                    Uplink.all().stream().map(Uplink::address).toList();
            NodeAddresses.of(unclear)
                    .forEach((node, address) -> LOOKED_UP.put(
                            NodeNames.plain(node), address.isLoopbackAddress() || addresses.contains(address)));
        }
    }

    private static boolean isLoopbackName(String node) {
        return List.of("localhost", "127.0.0.1").contains(NodeNames.plain(node));
    }
}
