package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.Effect;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Saves what an earlier host left in a store that is about to go. The program has not come to it, so it is no value yet. */
final class InheritedWrites {
    private final Set<Long> unsaved = new HashSet<>();
    private final Map<Long, Store> underWay = new HashMap<>();
    private final Consumer<Effect> effects;

    InheritedWrites(Consumer<Effect> effects) {
        this.effects = effects;
    }

    void onListed(long bytesId) {
        unsaved.add(bytesId);
    }

    boolean isAnyUnsavedIn(Store store) {
        return !unsaved.isEmpty() && store.inherited.stream().anyMatch(unsaved::contains);
    }

    void writeAllIn(Store store) {
        for (long id : store.inherited) {
            if (unsaved.contains(id) && underWay.putIfAbsent(id, store) == null) {
                effects.accept(new DataEffect.WriteInherited(store.id, id));
            }
        }
    }

    /** The bytes are written, or a value has taken them, which is looked after like any other. */
    void forget(long bytesId) {
        unsaved.remove(bytesId);
        underWay.remove(bytesId);
    }

    void onMissing(long bytesId) {
        Store store = underWay.remove(bytesId);
        if (store != null) {
            store.inherited.remove(bytesId);
        }
    }

    void onLost(Store store) {
        underWay.values().removeIf(store::equals);
    }
}
