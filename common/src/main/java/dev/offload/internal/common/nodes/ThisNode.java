package dev.offload.internal.common.nodes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The name of the machine that this process runs on. */
public final class ThisNode {
    private static final Path KERNEL_NAME = Path.of("/proc/sys/kernel/hostname");

    private ThisNode() {}

    /** Asks the kernel, because {@code InetAddress.getLocalHost} may wait for a name server. */
    public static String name() {
        try {
            return Files.readString(KERNEL_NAME).strip().toLowerCase(Locale.ROOT);
        } catch (IOException notLinux) {
            return "localhost";
        }
    }

    public static boolean isNamed(String node) {
        return node.equals("localhost")
                || node.equals("127.0.0.1")
                || shorten(node).equals(shorten(name()));
    }

    /** The name without a user or a domain, as Open MPI compares and prints it. */
    public static String shorten(String node) {
        String host = node.substring(node.indexOf('@') + 1).toLowerCase(Locale.ROOT);
        return host.matches("[\\d.]+") ? host : host.replaceFirst("\\..*", "");
    }
}
