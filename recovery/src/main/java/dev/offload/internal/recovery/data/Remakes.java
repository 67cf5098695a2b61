package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Result;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Has the task of a lost value run again, and compares what it makes with what it made before. */
final class Remakes {
    private final Map<Long, Lineage> underWay = new HashMap<>();
    private final ValueTable table;
    private final Consumer<Effect> effects;

    Remakes(ValueTable table, Consumer<Effect> effects) {
        this.table = table;
        this.effects = effects;
    }

    /** All lost ancestors are asked for and held at once. Else one would be made again for each path to it. */
    void begin(Value lost) {
        for (Deque<Value> unvisited = new ArrayDeque<>(List.of(lost)); !unvisited.isEmpty(); ) {
            Value value = unvisited.remove();
            Lineage lineage = value.lineage;
            if (lineage == null && !value.reportedLost) {
                value.reportedLost = true;
                effects.accept(new DataEffect.Lost(value.id));
            } else if (lineage != null && !lineage.remaking) {
                lineage.remaking = true;
                lineage.holdsInputs = true;
                lineage.holds++;
                underWay.put(lineage.task, lineage);
                effects.accept(new DataEffect.Remake(lineage.task));
                for (Value input : lineage.inputs) {
                    table.hold(input);
                    if (input.isNowhere() && input.givenUpFor == null) {
                        unvisited.add(input);
                    }
                }
            }
        }
    }

    /** The task itself holds its inputs from now on. */
    void onSubmitted(long task) {
        Lineage lineage = underWay.get(task);
        if (lineage != null && lineage.holdsInputs) {
            lineage.holdsInputs = false;
            lineage.inputs.forEach(table::release);
        }
    }

    /** Returns the ids of the outputs whose checksums the attempt is to report. */
    List<Long> onGranted(long task) {
        Lineage lineage = underWay.get(task);
        if (lineage == null) {
            return List.of();
        }
        lineage.compared =
                lineage.outputs.stream().filter(output -> output.checksum != 0).toList();
        return lineage.compared.stream().map(output -> output.id).toList();
    }

    /** Whether an output has got its checksum only since the attempt was sent. */
    boolean cannotBeCompared(long task) {
        Lineage lineage = underWay.get(task);
        return lineage != null
                && lineage.outputs.stream()
                        .anyMatch(output -> output.checksum != 0 && !lineage.compared.contains(output));
    }

    /** All that the task first made, also what the table has forgotten since. Empty if it is not being remade. */
    List<Value> outputsOf(long task) {
        Lineage lineage = underWay.get(task);
        return lineage == null ? List.of() : lineage.outputs;
    }

    void end(long task) {
        onSubmitted(task);
        Lineage lineage = underWay.remove(task);
        if (lineage != null) {
            lineage.remaking = false;
            table.release(lineage);
        }
    }

    /** Its outputs stay lost, and it is not tried again: the run is about to fail. */
    void diverge(long task) {
        underWay.remove(task);
        effects.accept(new DataEffect.Diverged(task));
    }

    /** The outputs that did not come out as before. One without a checksum is judged by the others. */
    List<Value> differing(long task, Result result) {
        List<Value> outputs = outputsOf(task);
        if (outputs.stream().allMatch(output -> output.checksum == 0)) {
            // Nothing tells whether a copy that has survived is like the new one, so it goes, if it may.
            return outputs.stream()
                    .filter(output -> !output.ranks.isEmpty() && !output.shown)
                    .toList();
        }
        if (outputs.stream().noneMatch(output -> differs(output, result))) {
            return List.of();
        }
        return outputs.stream()
                .filter(output -> output.checksum == 0 || differs(output, result))
                .toList();
    }

    /** The values, and all that came of them and could still be needed. */
    Set<Value> withDescendants(List<Value> values) {
        Set<Value> found = new LinkedHashSet<>(values);
        for (Deque<Value> unvisited = new ArrayDeque<>(values); !unvisited.isEmpty(); ) {
            for (Lineage consumer : unvisited.remove().consumers) {
                for (Value output : consumer.isForgotten() ? List.<Value>of() : consumer.outputs) {
                    // Whatever came of one that is void already, and has not been made again, is void too.
                    if (!output.isVoid && found.add(output)) {
                        unvisited.add(output);
                    }
                }
            }
        }
        return found;
    }

    /** Has the journal say what the value is now. */
    void note(Value value) {
        effects.accept(new DataEffect.Note(value.id, value.sealed, value.checksum));
    }

    /** 0 if there is none. */
    private static long checksumOf(Value output, Result result) {
        if (output.isResult()) {
            return result.large() == null ? 0 : result.large().bytes().checksum();
        }
        return result.versions().stream()
                .filter(version -> version.value() == output.id)
                .mapToLong(Result.Version::checksum)
                .findAny()
                .orElse(0);
    }

    private static boolean differs(Value output, Result result) {
        long checksum = checksumOf(output, result);
        boolean shrank = output.isResult() && result.large() == null;
        return output.checksum != 0 && (shrank || (checksum != 0 && checksum != output.checksum));
    }
}
