package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.Use;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The values that one task takes. It holds them until it settles. */
final class TaskValues {
    final List<Use> uses;

    /** A value that it takes twice is here twice. */
    final List<Value> held = new ArrayList<>(2);

    /** {@link ValueTable#voidings} when its last attempt was sent. */
    long grantedAt;

    private final boolean mayUseLive;
    private final ValueTable table;
    private @Nullable Value @Nullable [] slots;
    private @Nullable Map<Long, Integer> mentionsOfWriters;

    TaskValues(List<Use> uses, boolean mayUseLive, ValueTable table) {
        this.uses = uses;
        this.mayUseLive = mayUseLive;
        this.table = table;
        for (Use use : uses) {
            Value from = use.reads() ? table.find(use.from()) : null;
            if (from != null) {
                held.add(from);
            }
        }
    }

    /** Returns false if the input is only there because it wrote one of the task's residents. */
    boolean takesResultOf(long input) {
        int versions = 0;
        // A task with more uses than a method has parameters takes a list of parts, and must not be searched for each.
        for (int i = 0; i < uses.size() && uses.size() <= ValueIds.MOST_PARAMETERS; i++) {
            long from = uses.get(i).from();
            versions += from > 0 && !ValueIds.isResult(from) && ValueIds.makerOf(from) == input ? 1 : 0;
        }
        if (versions == 0) {
            return true;
        }
        if (mentionsOfWriters == null) {
            mentionsOfWriters = new HashMap<>();
        }
        return mentionsOfWriters.merge(input, 1, Integer::sum) > versions;
    }

    void add(Value result) {
        held.add(result);
        slots = null;
    }

    /** What it reads: one for each use, or null if that reads nothing in the table, and then its other large inputs. */
    @Nullable
    Value[] slots() {
        if (slots == null) {
            Object stamp = new Object();
            List<@Nullable Value> found = new ArrayList<>(Math.max(uses.size(), held.size()));
            for (Use use : uses) {
                Value from = use.reads() ? table.find(use.from()) : null;
                found.add(from);
                if (from != null) {
                    from.listedBy = stamp;
                }
            }
            for (Value value : held) {
                if (value.listedBy != stamp) {
                    value.listedBy = stamp;
                    found.add(value);
                }
            }
            slots = found.toArray(new Value[0]);
        }
        return slots;
    }

    /** The same, without the nulls. */
    List<Value> inputs() {
        List<Value> inputs = new ArrayList<>(slots().length);
        for (Value value : slots()) {
            if (value != null) {
                inputs.add(value);
            }
        }
        return inputs;
    }

    Use.Access accessAt(int slot) {
        Use.Access access = slot < uses.size() ? uses.get(slot).access() : Use.Access.STORED;
        return access == Use.Access.LIVE && !mayUseLive ? Use.Access.STORED : access;
    }

    boolean writesAt(int slot) {
        return slot < uses.size() && uses.get(slot).writes();
    }

    boolean isStale() {
        return table.voidings > grantedAt && held.stream().anyMatch(value -> value.voidedAt > grantedAt);
    }
}
