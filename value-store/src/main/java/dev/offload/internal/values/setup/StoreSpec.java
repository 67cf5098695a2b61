package dev.offload.internal.values.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.StoreProcesses;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What all stores of one host are started with. It is kept in a private file, because of the token.
 *
 * @param lease see {@link StoreProcesses}
 * @param owner the supervisor, or a host that has none. A store that can see it lives as long as it does.
 * @param hostNode the address or name at which other nodes reach the host's; empty in a run of one node, where no store listens on TCP
 * @param budgetBytes or {@link Budget#DEFAULT}
 * @param hostsPerNode among how many stores a node's default budget is divided
 * @param spillFolders the first that a node has is taken, or else the last
 * @param timeoutMillis how long a store may be silent
 * @param startMillis how long it may take to start
 * @param graceMillis how long one that cannot see the owner outlives its last client and host
 */
public record StoreSpec(
        Path lease,
        String token,
        ProcessIdentity owner,
        String hostNode,
        long budgetBytes,
        int hostsPerNode,
        List<Path> spillFolders,
        Path logs,
        long timeoutMillis,
        long startMillis,
        long graceMillis) {

    public static StoreSpec read(Path file) throws IOException {
        Iterator<String> fields;
        // Not through a channel, which fails on a thread that was interrupted.
        try (InputStream in = new FileInputStream(file.toFile())) {
            fields = List.of(new String(in.readAllBytes(), UTF_8).split("\0", -1))
                    .iterator();
        }
        return new StoreSpec(
                Path.of(fields.next()),
                fields.next(),
                new ProcessIdentity(fields.next(), Long.parseLong(fields.next()), fields.next()),
                fields.next(),
                Long.parseLong(fields.next()),
                Integer.parseInt(fields.next()),
                readPaths(fields),
                Path.of(fields.next()),
                Long.parseLong(fields.next()),
                Long.parseLong(fields.next()),
                Long.parseLong(fields.next()));
    }

    /** Into a folder that only this user can read. */
    public void write(Path file) throws IOException {
        List<Object> fields = new ArrayList<>(List.of(
                lease.toAbsolutePath(),
                token,
                owner.kernel(),
                owner.pid(),
                owner.start(),
                hostNode,
                budgetBytes,
                hostsPerNode,
                spillFolders.size()));
        spillFolders.forEach(folder -> fields.add(folder.toAbsolutePath()));
        fields.addAll(List.of(logs.toAbsolutePath(), timeoutMillis, startMillis, graceMillis));
        Files.writeString(file, fields.stream().map(Object::toString).collect(Collectors.joining("\0")));
    }

    public Path folderOn(String node) {
        return StoreProcesses.folderOf(lease, node);
    }

    public SocketAddress socketOn(String node) {
        return UnixDomainSocketAddress.of(folderOn(node).resolve("socket"));
    }

    @Override
    public String toString() {
        return lease.toString();
    }

    private static List<Path> readPaths(Iterator<String> fields) {
        List<Path> paths = new ArrayList<>();
        for (int left = Integer.parseInt(fields.next()); left > 0; left--) {
            paths.add(Path.of(fields.next()));
        }
        return paths;
    }
}
