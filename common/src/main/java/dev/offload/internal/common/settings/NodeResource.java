package dev.offload.internal.common.settings;

import static java.util.Objects.requireNonNullElse;

import dev.offload.internal.common.nodes.Counts;
import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.settings.NamedCounts;
import dev.offload.internal.settings.Sizes;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One word of the setting {@code node-resource}, such as {@code n2:memory=200g}.
 *
 * @param node empty for every node
 */
public record NodeResource(String node, String name, long amount) {
    public static final String CORES = "cores";
    public static final String MEMORY = "memory";
    public static final String GPUS = "gpus";

    private static final Pattern WORD = Pattern.compile("(?:([^:=]+):)?([^:=]+)=(.+)");

    static NodeResource parse(String word) {
        Matcher parts = WORD.matcher(word);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + word + "' is not of the form cores=32 or n2:gpus=4");
        }
        String name = parts.group(2).toLowerCase(Locale.ROOT);
        String text = parts.group(3);
        long amount = switch (name) {
            case CORES -> Counts.parse(text);
            case MEMORY -> Sizes.parse(text);
            default -> text.equals("0") ? 0 : Counts.parse(text);
        };
        if (name.equals(MEMORY) && amount < 1 << 20) {
            throw new IllegalArgumentException("'" + word + "' needs a unit, as in memory=200g");
        }
        return new NodeResource(
                requireNonNullElse(parts.group(1), "").toLowerCase(Locale.ROOT),
                List.of(CORES, MEMORY, GPUS).contains(name) ? name : NamedCounts.name(name),
                amount);
    }

    boolean names(String other) {
        return NodeNames.match(node, other) || (ThisNode.isNamed(node) && ThisNode.isNamed(other));
    }
}
