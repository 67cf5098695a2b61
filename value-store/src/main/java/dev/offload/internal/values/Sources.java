package dev.offload.internal.values;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a store may get a value that it lacks: from the holders in this order, and then from the file. */
public record Sources(List<StoreAddress> holders, @Nullable SavedCopy saved) {
    public static final Sources NONE = new Sources(List.of(), null);

    public Sources {
        holders = List.copyOf(holders);
    }

    public static Sources of(StoreAddress... holders) {
        return new Sources(List.of(holders), null);
    }

    public static Sources of(SavedCopy saved) {
        return new Sources(List.of(), saved);
    }
}
