package dev.offload.internal.values;

import java.nio.file.Path;

/** A file that holds a value. If it is damaged, the value is lost and not wrong. */
public sealed interface SavedCopy {
    Path file();

    /** Made by {@link StoreOrders#writeBehind}. A range of it can be read and checked alone. */
    record WrittenBehind(Path file) implements SavedCopy {}

    /** Part of any file, for a {@link ValueRef#ofCrc32c}. It is always read whole. */
    record Raw(Path file, long offset) implements SavedCopy {}
}
