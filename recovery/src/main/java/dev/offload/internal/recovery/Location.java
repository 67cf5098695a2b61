package dev.offload.internal.recovery;

import java.util.List;

/**
 * Where a value's bytes are.
 *
 * @param stores some of the stores that hold them, to be tried in this order
 * @param saved whether the run's folder has them
 */
public record Location(ValueBytes bytes, List<Long> stores, boolean saved) {
    public static Location inStore(ValueBytes bytes, long store) {
        return new Location(bytes, List.of(store), false);
    }

    public static Location inline(Payload bytes, long checksum) {
        return new Location(ValueBytes.inline(bytes, checksum), List.of(), false);
    }
}
