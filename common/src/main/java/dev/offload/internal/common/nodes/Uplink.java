package dev.offload.internal.common.nodes;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import dev.offload.OffloadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The network interface through which this node reaches a run's other nodes, and its address there. */
public record Uplink(String name, InetAddress address, int prefixLength) {
    /**
     * The interface that the user wants, or else the one that the routes to most nodes take.
     *
     * @param wanted the setting {@code interface}
     * @return empty if there is no other node, or if none has an address
     */
    public static Optional<Uplink> toward(Collection<String> nodes, Optional<String> wanted) {
        ThisNode.learnNames(nodes);
        List<String> others =
                nodes.stream().filter(node -> !ThisNode.isNamed(node)).toList();
        if (others.isEmpty()) {
            return Optional.empty();
        }
        List<Uplink> all = all();
        if (wanted.isPresent()) {
            return Optional.of(find(wanted.get(), all));
        }
        return NodeAddresses.of(others).values().stream()
                .flatMap(node -> routeTo(node, all).stream())
                .collect(groupingBy(uplink -> uplink, LinkedHashMap::new, counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey);
    }

    /** The interface by which a packet to that address would leave. None is sent. */
    public static Optional<Uplink> routeTo(InetAddress target) {
        return routeTo(target, all());
    }

    /** As in {@code 10.1.0.0/16}. */
    public String subnet() {
        return Subnet.around(address, prefixLength).toString();
    }

    @Override
    public String toString() {
        return name + " (" + address.getHostAddress() + "/" + prefixLength + ")";
    }

    /** Loopback aside. Those that are up come first. The kernel may report that a second after a link works. */
    static List<Uplink> all() {
        try {
            Map<Boolean, List<NetworkInterface>> byState =
                    NetworkInterface.networkInterfaces().collect(partitioningBy(Uplink::isUp));
            return Stream.of(true, false)
                    .flatMap(up -> byState.getOrDefault(up, List.of()).stream())
                    .flatMap(one -> one.getInterfaceAddresses().stream()
                            .map(own -> new Uplink(one.getName(), own.getAddress(), own.getNetworkPrefixLength())))
                    .filter(one -> one.address instanceof Inet4Address && !one.address.isLoopbackAddress())
                    .toList();
        } catch (SocketException noInterfaces) {
            return List.of();
        }
    }

    static Uplink find(String wanted, List<Uplink> all) {
        Optional<Subnet> subnet = Subnet.parse(wanted);
        return all.stream()
                .filter(one -> subnet.map(net -> net.contains(one.address)).orElse(one.name.equals(wanted)))
                .findFirst()
                .orElseThrow(
                        () -> new OffloadException("the setting interface is " + wanted + ", and " + ThisNode.name()
                                + " has no such interface with an IPv4 address. It has "
                                + (all.isEmpty()
                                        ? "none"
                                        : all.stream().map(Uplink::toString).collect(joining(", ")))
                                + "."));
    }

    /** A container's interface may go while the list is read. */
    private static boolean isUp(NetworkInterface one) {
        try {
            return one.isUp();
        } catch (SocketException gone) {
            return false;
        }
    }

    private static Optional<Uplink> routeTo(InetAddress target, List<Uplink> all) {
        try (DatagramSocket route = new DatagramSocket()) {
            route.connect(target, 1);
            InetAddress source = route.getLocalAddress();
            return all.stream().filter(one -> one.address.equals(source)).findFirst();
        } catch (IOException | UncheckedIOException noRoute) {
            return Optional.empty();
        }
    }
}
