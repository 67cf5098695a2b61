package dev.offload.internal.common.nodes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Variables to set and to remove, for a program that is about to be started. */
public final class VariableChanges {
    private final Map<String, String> set = new LinkedHashMap<>();
    private final Set<String> removed = new LinkedHashSet<>();

    VariableChanges set(String name, Object value) {
        removed.remove(name);
        set.put(name, value.toString());
        return this;
    }

    VariableChanges remove(List<String> names) {
        names.forEach(set::remove);
        removed.addAll(names);
        return this;
    }

    public void applyTo(Map<String, String> environment) {
        environment.keySet().removeAll(removed);
        environment.putAll(set);
    }

    /**
     * The same as words to go before the program's. A host or a rank needs these, because a child gets the shell's value of
     * any launcher's variable that is as its parent has it.
     */
    public List<String> asCommandPrefix() {
        List<String> words = new ArrayList<>(List.of("env"));
        removed.forEach(name -> words.addAll(List.of("-u", name)));
        set.forEach((name, value) -> words.add(name + "=" + value));
        return words;
    }
}
