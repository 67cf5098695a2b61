package dev.offload.internal.runtime.code.classfile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The JVM's stack during one pass over a method. Each slot has the {@linkplain Flow holders} that its value may come
 * from. What a slot with a primitive has means nothing, and must not be used.
 */
final class OperandStack {
    private final Map<Integer, List<List<String>>> atTargets = new HashMap<>();
    private final List<List<String>> slots = new ArrayList<>();

    boolean isEmpty() {
        return slots.isEmpty();
    }

    void push(List<String> holders) {
        slots.add(holders);
    }

    void push(String type, String holder) {
        if (CallSite.isReference(type)) {
            push(List.of(holder));
        } else {
            grow(CallSite.slotsOf(type));
        }
    }

    /** A handler's exception is on no stack that the pass has seen, so the stack may be empty. */
    List<String> pop() {
        return slots.isEmpty() ? List.of() : slots.remove(slots.size() - 1);
    }

    List<String> pop(String type) {
        if (CallSite.isReference(type)) {
            return pop();
        }
        grow(-CallSite.slotsOf(type));
        return List.of();
    }

    List<List<String>> pop(List<String> types) {
        List<List<String>> values = new ArrayList<>();
        for (int i = types.size() - 1; i >= 0; i--) {
            values.add(0, pop(types.get(i)));
        }
        return values;
    }

    void grow(int count) {
        for (int i = 0; i < count; i++) {
            push(List.of());
        }
        for (int i = 0; i > count; i--) {
            pop();
        }
    }

    /** Copies the top slots to below the next {@code skipped}. */
    void duplicate(int count, int skipped) {
        while (slots.size() < count + skipped) {
            slots.add(0, List.of());
        }
        int from = slots.size() - count;
        slots.addAll(from - skipped, List.copyOf(slots.subList(from, slots.size())));
    }

    void jumpTo(int target) {
        List<List<String>> merged = new ArrayList<>(slots);
        join(merged, atTargets.getOrDefault(target, List.of()));
        atTargets.put(target, merged);
    }

    void arriveAt(int at, boolean fromAbove) {
        if (!fromAbove) {
            slots.clear();
        }
        List<List<String>> jumped = atTargets.isEmpty() ? null : atTargets.remove(at);
        if (jumped != null) {
            join(slots, jumped);
        }
    }

    private static void join(List<List<String>> into, List<List<String>> other) {
        for (int i = 0; i < other.size(); i++) {
            if (i == into.size()) {
                into.add(other.get(i));
            } else {
                Set<String> both = new LinkedHashSet<>(into.get(i));
                both.addAll(other.get(i));
                into.set(i, List.copyOf(both));
            }
        }
    }
}
