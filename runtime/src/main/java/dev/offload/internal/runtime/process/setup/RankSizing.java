package dev.offload.internal.runtime.process.setup;

import dev.offload.internal.common.nodes.ControlGroups;
import dev.offload.internal.common.nodes.Gpus;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.recovery.resources.NodeLimits;
import dev.offload.internal.recovery.resources.RankProfile;
import dev.offload.internal.recovery.resources.ResourceSpec;
import dev.offload.internal.recovery.resources.Shape;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The flags and variables that give a rank's JVM its cores, its heap and its GPUs. */
final class RankSizing {
    /** The JVM's own default, which stays as long as the node's ranks fit with it. */
    private static final double QUARTER_PERCENT = 25;

    /** The JVM's own ratio of the largest heap to the first. A heap never shrinks below the first. */
    private static final int GROWTH = 16;

    private RankSizing() {}

    /** They go before the user's, which win. */
    static List<String> defaultFlags(RankProfile profile, NodeLimits limits, String node) {
        List<String> flags = new ArrayList<>(List.of("-XX:-ShrinkHeapInSteps"));
        long known = limits.memoryBytes() != NodeLimits.UNSET ? limits.memoryBytes() : limits.mostMemoryBytes();
        if (ThisNode.isNamed(node) && limits.memoryBytes() == NodeLimits.UNSET) {
            long limit = ControlGroups.OF_PROCESS.mostMemoryBytes();
            if (limit == ControlGroups.OF_PROCESS.memoryBytes() && (known == NodeLimits.UNSET || limit < known)) {
                known = limit;
            }
        }
        double percent = Math.min(QUARTER_PERCENT, 100 * ResourceSpec.HEAP_SHARE / profile.ranksOnNode());
        if (known != NodeLimits.UNSET) {
            flags.add("-XX:MaxRAM=" + known);
        }
        if (percent < QUARTER_PERCENT) {
            flags.add("-XX:MaxRAMPercentage=" + BigDecimal.valueOf(percent).setScale(6, RoundingMode.UP));
            flags.add("-XX:InitialRAMPercentage="
                    + BigDecimal.valueOf(percent / GROWTH).setScale(6, RoundingMode.UP));
        }
        return flags;
    }

    /** What a task has asked for. They go after the user's. */
    static List<String> flags(Shape shape, int coresPerRank) {
        List<String> flags = new ArrayList<>();
        if (shape.cores() != coresPerRank) {
            flags.add("-XX:ActiveProcessorCount=" + shape.cores());
        }
        if (shape.heapBytes() != 0) {
            long kibibytes = shape.heapBytes() >> 10;
            flags.add("-Xmx" + kibibytes + "k");
            flags.add("-Xms" + Math.min(kibibytes, Math.max(16 << 10, kibibytes / GROWTH)) + "k");
        }
        return flags;
    }

    /** As {@code NAME=VALUE}. */
    static Stream<String> variables(Shape shape, int coresPerRank) {
        return Stream.concat(
                shape.cores() == coresPerRank ? Stream.empty() : Stream.of("OMP_NUM_THREADS=" + shape.cores()),
                Gpus.variablesFor(shape.gpus()).entrySet().stream().map(Object::toString));
    }
}
