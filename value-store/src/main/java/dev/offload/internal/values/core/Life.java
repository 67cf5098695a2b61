package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Whether a store still lives, and the faults that may end it. */
final class Life {
    private final StoreParts parts;
    private final Set<StoreStep> traps = ConcurrentHashMap.newKeySet();
    private final Consumer<String> die;
    private final AtomicBoolean ended = new AtomicBoolean();

    Life(StoreParts parts, Consumer<String> die) {
        this.parts = parts;
        this.die = die;
    }

    void dieAt(StoreStep step) {
        traps.add(step);
    }

    void disarm() {
        traps.clear();
    }

    /** False if it had ended already. */
    boolean end() {
        return !ended.getAndSet(true);
    }

    boolean hasEnded() {
        return ended.get();
    }

    void check() {
        if (hasEnded()) {
            throw new ValueException(ValueException.Kind.STORE_LOST, parts.address() + " has ended");
        }
    }

    /** Before each block of a copy. */
    void pass(StoreStep step, int block, int blocks) {
        if (block == blocks / 2) {
            parts.onStep().accept(step);
            if (traps.contains(step)) {
                die.accept("an injected fault");
                parts.onDeath().run();
            }
        }
        check();
    }
}
