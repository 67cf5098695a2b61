package dev.offload.internal.common.nodes;

import dev.offload.internal.common.concurrent.Daemons;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Looks up the addresses of nodes, many at a time, and each once in a process. Open MPI uses only IPv4. */
public final class NodeAddresses {
    private static final int MOST_AT_ONCE = 32;
    /** A name server that is down holds up a launch no longer than this. */
    private static final long LIMIT_SECONDS = 3;

    private static final Map<String, CompletableFuture<Optional<InetAddress>>> KNOWN = new ConcurrentHashMap<>();

    private NodeAddresses() {}

    /** Leaves out those that have none, such as a name that only ssh knows. */
    public static Map<String, InetAddress> of(Collection<String> nodes) {
        ExecutorService threads =
                Executors.newFixedThreadPool(MOST_AT_ONCE, job -> Daemons.create("offload-look-up", job));
        Map<String, CompletableFuture<Optional<InetAddress>>> answers = new LinkedHashMap<>();
        for (String node : nodes) {
            answers.put(
                    node,
                    KNOWN.computeIfAbsent(
                            NodeNames.plain(node),
                            name -> CompletableFuture.supplyAsync(() -> lookUp(name), threads)
                                    .completeOnTimeout(Optional.empty(), LIMIT_SECONDS, TimeUnit.SECONDS)));
        }
        threads.shutdown();
        Map<String, InetAddress> addresses = new LinkedHashMap<>();
        answers.forEach((node, answer) -> answer.join().ifPresent(address -> addresses.put(node, address)));
        return addresses;
    }

    private static Optional<InetAddress> lookUp(String name) {
        try {
            return Stream.of(InetAddress.getAllByName(name))
                    .filter(Inet4Address.class::isInstance)
                    .findFirst();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }
}
