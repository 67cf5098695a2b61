package dev.offload.internal.runtime.codec.collections;

import dev.offload.internal.runtime.codec.bytes.Failure;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts what was read into a set or a map. A set has no values. */
public record Filling(Object container, List<@Nullable Object> keys, List<@Nullable Object> values) {
    @SuppressWarnings("unchecked")
    public void fill() {
        if (container instanceof Map) {
            for (int i = 0; i < keys.size(); i++) {
                ((Map<@Nullable Object, @Nullable Object>) container).put(keys.get(i), values.get(i));
            }
        } else {
            storedKeys().addAll(keys);
        }
        if (storedKeys().size() != keys.size()) {
            throw new Failure(
                    "keys that were distinct are equal in the copy; does equals use a field that is left out?");
        }
    }

    /** In a cycle, a key may lack the fields that it is hashed or compared by until the whole graph is read. */
    public void fillProvisionally(Consumer<Runnable> repairLater) {
        try {
            fill();
            repairLater.accept(() -> {
                if (!storedKeys().stream().allMatch(storedKeys()::contains)) {
                    refill();
                }
            });
        } catch (RuntimeException incompleteKey) {
            repairLater.accept(this::refill);
        }
    }

    private void refill() {
        storedKeys().clear();
        fill();
    }

    @SuppressWarnings("unchecked")
    private Collection<@Nullable Object> storedKeys() {
        return (Collection<@Nullable Object>) (container instanceof Map<?, ?> map ? map.keySet() : container);
    }
}
