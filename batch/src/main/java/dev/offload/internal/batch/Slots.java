package dev.offload.internal.batch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Some slots on each of some nodes. Nodes without any are left out. */
record Slots(Map<String, Integer> byNode) {
    static final Slots NONE = new Slots(Map.of());

    Slots {
        Map<String, Integer> some = new LinkedHashMap<>(byNode);
        some.values().removeIf(count -> count == 0);
        byNode = Collections.unmodifiableMap(some);
    }

    int count() {
        return byNode.values().stream().mapToInt(Integer::intValue).sum();
    }

    Slots plus(Slots more) {
        Map<String, Integer> sum = new LinkedHashMap<>(byNode);
        more.byNode.forEach((node, count) -> sum.merge(node, count, Integer::sum));
        return new Slots(sum);
    }

    /** Nodes that only the other has are passed over. */
    Slots minus(Slots other) {
        Map<String, Integer> rest = new LinkedHashMap<>(byNode);
        rest.replaceAll((node, count) -> count - other.on(node));
        return new Slots(rest);
    }

    Slots onlyOn(Predicate<String> nodes) {
        Map<String, Integer> kept = new LinkedHashMap<>(byNode);
        kept.keySet().removeIf(nodes.negate());
        return new Slots(kept);
    }

    /** This many of them, on few nodes: first where the job has most already, and then where most are to be had. */
    Slots pick(int count, Slots beside) {
        List<String> nodes = new ArrayList<>(byNode.keySet());
        nodes.sort(
                Comparator.comparingInt(beside::on).thenComparingInt(this::on).reversed());
        Map<String, Integer> picked = new LinkedHashMap<>();
        int missing = count;
        for (String node : nodes) {
            int taken = Math.min(missing, on(node));
            picked.put(node, taken);
            missing -= taken;
        }
        return new Slots(picked);
    }

    /** In the syntax of {@code --hosts}. */
    @Override
    public String toString() {
        return byNode.entrySet().stream()
                .map(node -> node.getKey() + ":" + node.getValue())
                .collect(Collectors.joining(","));
    }

    private int on(String node) {
        return byNode.getOrDefault(node, 0);
    }
}
