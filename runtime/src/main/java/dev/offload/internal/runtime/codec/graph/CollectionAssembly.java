package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.collections.Container;
import dev.offload.internal.runtime.codec.collections.Filling;
import dev.offload.internal.runtime.codec.collections.HashTable;
import dev.offload.internal.runtime.codec.collections.OrderedIdentityMap;
import dev.offload.internal.runtime.codec.collections.SentOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads what {@link CollectionForm} wrote. */
final class CollectionAssembly extends Assembly {
    private final GraphReader reader;
    private final Container container;
    private final int flags;
    private final @Nullable HashTable table;
    private final int count;
    private final long cyclesBefore;
    private final List<@Nullable Object> keys = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();
    private @Nullable Comparator<Object> order;
    private boolean keysMayBeIncomplete;

    /** Made as late as possible, when it is known which class keeps the order. */
    private @Nullable Object copy;

    private @Nullable Object result;
    private @Nullable OrderedIdentityMap identities;

    private CollectionAssembly(
            GraphReader reader, Container container, int flags, @Nullable HashTable table, int count) {
        super(
                container.isMap() ? Map.class : Collection.class,
                Math.addExact(container.isSorted() ? 1 : 0, Math.multiplyExact(count, container.isMap() ? 2 : 1)));
        this.reader = reader;
        this.container = container;
        this.flags = flags;
        this.table = table;
        this.count = count;
        cyclesBefore = reader.cyclicReferences();
    }

    static Assembly read(GraphReader reader) {
        StreamInput in = reader.in;
        Container container = Container.ofCode(in.readByte());
        int flags = in.readByte();
        HashTable table =
                (flags & CollectionForm.HAS_TABLE) == 0 ? null : new HashTable(in.readVarInt(true), in.readFloat());
        return new CollectionAssembly(reader, container, flags, table, in.readVarInt(true));
    }

    @Override
    @SuppressWarnings("unchecked")
    void set(int index, @Nullable Object part) {
        if (index == 0 && container.isSorted()) {
            order = (Comparator<Object>) part;
        } else if (keys.size() < count) {
            keys.add(part);
            keysMayBeIncomplete = reader.cyclicReferences() != cyclesBefore;
        } else {
            values.add(part);
        }
    }

    @Override
    @Nullable
    Object unfinished() {
        if (copy == null && (taken > 0 || !container.isSorted())) {
            create(true);
        }
        return result;
    }

    @Override
    @SuppressWarnings("unchecked")
    Object finish() {
        Object filled = copy != null ? copy : create(keysMayBeIncomplete);
        if (identities != null) {
            identities.setOrder(keys);
        }
        if (filled instanceof List) {
            ((List<@Nullable Object>) filled).addAll(keys);
        } else if (keysMayBeIncomplete) {
            fillingOf(filled).fillProvisionally(reader::repairLater);
            reader.repairLater(() -> keepOrder(filled));
        } else {
            fillingOf(filled).fill();
            if (count > 1 && mayBeLinked() && !HashTable.hasOrder(filled, keys)) {
                fillingOf(create(true)).fill();
            } else {
                keepOrder(filled);
            }
        }
        return requireNonNull(result);
    }

    private void keepOrder(Object filled) {
        if (table != null && !(filled instanceof SentOrder) && !HashTable.hasOrder(filled, keys)) {
            HashTable.chain(filled, keys);
        }
    }

    /** A {@code Hashtable} puts each key before those in its bucket. */
    private Filling fillingOf(Object filled) {
        if (container != Container.HASHTABLE) {
            return new Filling(filled, keys, values);
        }
        Filling backwards = new Filling(filled, new ArrayList<>(keys), new ArrayList<>(values));
        Collections.reverse(backwards.keys());
        Collections.reverse(backwards.values());
        return backwards;
    }

    private boolean mayBeLinked() {
        return (container == Container.HASH_SET || container == Container.HASH_MAP) && !has(CollectionForm.EXACT_CLASS);
    }

    @SuppressWarnings("unchecked")
    private Object create(boolean orderInDoubt) {
        boolean view = container == Container.LINKED_SET || container == Container.LINKED_MAP;
        if (view ? has(CollectionForm.UNORDERED) : orderInDoubt && count > 1 && mayBeLinked()) {
            copy = container.isMap() ? new SentOrder.OfMap(container) : new SentOrder.OfSet(container);
        } else if (count > 1 && (container == Container.IDENTITY_MAP || container == Container.IDENTITY_SET)) {
            identities = new OrderedIdentityMap();
            copy = container.isMap()
                    ? identities
                    : Collections.newSetFromMap((Map<Object, Boolean>) (Map<?, ?>) identities);
        } else {
            copy = table != null ? table.create(container) : container.create(order);
        }
        result = has(CollectionForm.UNMODIFIABLE) ? Container.unmodifiable(copy) : copy;
        return copy;
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }
}
