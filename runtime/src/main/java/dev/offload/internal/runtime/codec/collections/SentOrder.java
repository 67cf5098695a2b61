package dev.offload.internal.runtime.codec.collections;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.function.Supplier;

/**
 * The copy of a hash set or map whose keys would fall into another order here. It keeps the sender's, and is still
 * known as unordered when it is passed on.
 */
public interface SentOrder {
    ThreadLocal<Boolean> WRITING_FORMAT_ONE = ThreadLocal.withInitial(() -> false);

    /** What the original was rebuilt in. */
    Container container();

    /** For Java serialization: a user's own files should not name these classes, but format 1 must still see them. */
    static Object replace(SentOrder copy, Supplier<Object> plain) {
        return WRITING_FORMAT_ONE.get() ? copy : plain.get();
    }

    /** For a map. */
    final class OfMap extends LinkedHashMap<Object, Object> implements SentOrder {
        private final Container container;

        public OfMap(Container container) {
            this.container = container;
        }

        @Override
        public Container container() {
            return container;
        }

        private Object writeReplace() {
            return SentOrder.replace(this, () -> new LinkedHashMap<>(this));
        }
    }

    /** For a set. */
    final class OfSet extends LinkedHashSet<Object> implements SentOrder {
        private final Container container;

        public OfSet(Container container) {
            this.container = container;
        }

        @Override
        public Container container() {
            return container;
        }

        private Object writeReplace() {
            return SentOrder.replace(this, () -> new LinkedHashSet<>(this));
        }
    }
}
