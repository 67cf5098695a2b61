package dev.offload.internal.common.nodes;

import java.util.Locale;

/** Compares the names that users give to nodes, without a look-up. */
public final class NodeNames {
    private NodeNames() {}

    /** Without the user of {@code user@node}, and in lower case. */
    public static String plain(String node) {
        return node.substring(node.indexOf('@') + 1).toLowerCase(Locale.ROOT);
    }

    /** Whether they are the same, or one is the other with a domain. */
    public static boolean match(String node, String other) {
        String first = plain(node) + ".";
        String second = plain(other) + ".";
        return first.equals(second)
                || (!isAddress(first) && !isAddress(second) && (first.startsWith(second) || second.startsWith(first)));
    }

    /** For the place of a spawn. Open MPI knows the node that it runs on by the kernel's name alone. */
    public static String forOpenMpi(String node) {
        return ThisNode.isNamed(node) ? ThisNode.exactName() : plain(node);
    }

    private static boolean isAddress(String name) {
        return name.matches("(\\d+\\.){4}");
    }
}
