package dev.offload.internal.runtime.codec.collections;

import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The copy of an {@code IdentityHashMap}. It has its sender's order, and keys that are added later come last. */
public final class OrderedIdentityMap extends IdentityHashMap<Object, Object> implements SentOrder {
    private final transient IdentityHashMap<Object, Integer> places = new IdentityHashMap<>();

    public void setOrder(List<@Nullable Object> keys) {
        keys.forEach(key -> places.put(key, places.size()));
    }

    @Override
    public Container container() {
        return Container.IDENTITY_MAP;
    }

    @Override
    public Set<Object> keySet() {
        return new View<>(false);
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
        return new View<>(true);
    }

    @Override
    public Collection<Object> values() {
        return new AbstractCollection<>() {
            @Override
            public Iterator<Object> iterator() {
                return inOrder(key -> get(key));
            }

            @Override
            public int size() {
                return OrderedIdentityMap.this.size();
            }
        };
    }

    @Override
    public void forEach(BiConsumer<Object, Object> action) {
        keySet().forEach(key -> action.accept(key, get(key)));
    }

    @SuppressWarnings("IdentityHashMapUsage") // It is given another.
    private Object writeReplace() {
        return SentOrder.replace(this, () -> new IdentityHashMap<>(this));
    }

    private Set<?> unordered(boolean entries) {
        return entries ? super.entrySet() : super.keySet();
    }

    private Map.Entry<Object, Object> entryOf(Object key) {
        return new AbstractMap.SimpleEntry<>(key, get(key)) {
            @Override
            public Object setValue(Object value) {
                put(key, value);
                return super.setValue(value);
            }
        };
    }

    private <T> Iterator<T> inOrder(Function<Object, T> itemOf) {
        List<Object> keys = new ArrayList<>(unordered(false));
        keys.sort(Comparator.comparing(key -> places.getOrDefault(key, Integer.MAX_VALUE)));
        return new Iterator<>() {
            private int next;

            @Override
            public boolean hasNext() {
                return next < keys.size();
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return itemOf.apply(keys.get(next++));
            }

            @Override
            public void remove() {
                if (next == 0) {
                    throw new IllegalStateException();
                }
                OrderedIdentityMap.this.remove(keys.get(next - 1));
            }
        };
    }

    private final class View<T> extends AbstractSet<T> {
        private final boolean entries;

        View(boolean entries) {
            this.entries = entries;
        }

        @Override
        @SuppressWarnings("unchecked")
        public Iterator<T> iterator() {
            return inOrder(key -> (T) (entries ? entryOf(key) : key));
        }

        @Override
        public int size() {
            return OrderedIdentityMap.this.size();
        }

        @Override
        public boolean contains(Object item) {
            return unordered(entries).contains(item);
        }

        @Override
        public boolean remove(Object item) {
            return unordered(entries).remove(item);
        }
    }
}
