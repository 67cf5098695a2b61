package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.StreamInput;
import dev.offload.internal.runtime.codec.types.Leaf;
import dev.offload.internal.runtime.codec.types.Slot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what one {@link GraphWriter} wrote. */
public final class GraphReader {
    final StreamInput in;
    final Catalog catalog;

    /** By handle. An object that is still being read is there as its assembly. */
    private final List<@Nullable Object> objects = new ArrayList<>();

    private final Deque<Assembly> open = new ArrayDeque<>();
    private final List<String> names = new ArrayList<>();
    private final Map<Form, Object> firstUses = new HashMap<>();
    private final List<Runnable> repairs = new ArrayList<>();
    private @Nullable Class<?> current;
    private final int firstHandle;
    private long cyclicReferences;
    private int segments;

    public GraphReader(Catalog catalog, StreamInput in) {
        this(catalog, in, 0);
    }

    /** For one segment of an indexed list, whose elements then come one from each {@link #read}. */
    public GraphReader(Catalog catalog, StreamInput in, int firstHandle) {
        this.catalog = catalog;
        this.in = in;
        this.firstHandle = firstHandle;
    }

    /** Reads what {@link GraphWriter#writeIndexed} wrote. */
    @Nullable
    public Object readIndexed() {
        Object list = read();
        in.skip(Math.toIntExact(ListIndex.bytesFor(segments)));
        return list;
    }

    @Nullable
    public Object read() {
        try {
            while (true) {
                Object value = begin();
                if (value instanceof Assembly assembly) {
                    if (assembly.size > 0) {
                        open.push(assembly);
                        continue;
                    }
                    value = complete(assembly);
                }
                for (Assembly top = open.peek(); top != null && add(top, value); top = open.peek()) {
                    value = complete(open.pop());
                }
                if (open.isEmpty()) {
                    return value;
                }
            }
        } catch (Throwable thrown) {
            throw locate(Failure.of(thrown));
        }
    }

    /** Runs the repairs, which may ask for more. */
    public void finish() {
        for (int i = 0; i < repairs.size(); i++) {
            repairs.get(i).run();
        }
    }

    /** Runs the repair once every object is complete. */
    void repairLater(Runnable repair) {
        repairs.add(repair);
    }

    /** Grows whenever something is read that may lead to an object whose fields are not all set yet. */
    long cyclicReferences() {
        return cyclicReferences;
    }

    Class<?> readClass() throws ClassNotFoundException {
        Class<?> type = catalog.classNamed(readName());
        current = type;
        return type;
    }

    String readName() {
        int known = in.readVarInt(true);
        if (known == 0) {
            names.add(in.readString());
        }
        return names.get((known == 0 ? names.size() : known) - 1);
    }

    /** What a form wrote before its first object. */
    Object readOnce(Form form, Supplier<Object> reading) {
        return firstUses.computeIfAbsent(form, first -> reading.get());
    }

    /** Returns the next object, or its assembly. */
    private @Nullable Object begin() throws Throwable {
        current = null;
        int tag = in.readByte();
        while (tag == Tag.SEGMENT || tag == Tag.PADDING) {
            if (tag == Tag.SEGMENT) {
                segments++;
                names.clear();
                firstUses.clear();
            }
            tag = in.readByte();
        }
        return switch (tag) {
            case Tag.NULL -> null;
            case Tag.REFERENCE -> referenced(objects.get(in.readVarInt(true) - firstHandle));
            case Tag.LEFT_OUT -> Assembly.ABSENT;
            case Tag.CONSTANT -> track(Constant.read(this));
            case Tag.ENUM -> SimpleForms.readEnum(this);
            case Tag.CLASS -> readClass();
            case Tag.ARRAY -> track(SimpleForms.readArray(this));
            case Tag.FIELDS ->
                track(Forms.ownForm(readClass(), FieldsForm.class).read(this));
            case Tag.HOOKED ->
                track(Forms.ownForm(readClass(), HookedForm.class).read(this));
            case Tag.COLLECTION -> track(CollectionAssembly.read(this));
            case Tag.LAMBDA -> track(LambdaForm.read(this));
            case Tag.PROXY -> track(SimpleForms.readProxy(this));
            case Tag.REPLACED -> track(Assembly.from(Object.class, 1, parts -> parts[0]));
            case Tag.USER_CODEC -> track(catalog.userCodecs.read(this));
            case Tag.REBUILT -> track(Rebuilt.read(this));
            default -> tag < Tag.REFERENCE ? readPlain(Plain.ofTag(tag)) : readLeaf(Leaf.ofTag(tag));
        };
    }

    private Object readPlain(Plain plain) {
        current = plain.type;
        Object value = plain.read(in);
        boolean tracked = plain.isArray() || (value instanceof String text && text.length() >= Tag.SHARED_TEXT_CHARS);
        return tracked ? track(value) : value;
    }

    private Object readLeaf(Leaf leaf) {
        current = leaf.type;
        Object value = leaf.read(in, catalog.residents);
        return leaf.isTracked() ? track(value) : value;
    }

    private Object track(Object value) {
        if (value instanceof Assembly assembly) {
            assembly.handle = objects.size();
        }
        objects.add(value);
        return value;
    }

    private @Nullable Object referenced(@Nullable Object known) {
        // Until the first cycle, whatever has been read is complete.
        if (known instanceof Assembly || (cyclicReferences > 0 && !(known instanceof String))) {
            cyclicReferences++;
        }
        if (!(known instanceof Assembly target)) {
            return known;
        }
        Object unfinished = target.unfinished();
        if (unfinished != null) {
            return unfinished;
        }
        Assembly holder = open.element();
        int index = holder.taken;
        if (target.waiting == null) {
            target.waiting = new ArrayList<>();
        }
        target.waiting.add(built -> holder.set(index, built));
        return Assembly.ABSENT;
    }

    /** Returns whether that was the last part. */
    private boolean add(Assembly assembly, @Nullable Object part) {
        current = assembly.type;
        assembly.set(assembly.taken, part);
        return ++assembly.taken == assembly.size;
    }

    private @Nullable Object complete(Assembly assembly) throws Throwable {
        current = assembly.type;
        Object value = assembly.finish();
        objects.set(assembly.handle, value);
        if (assembly.waiting != null) {
            assembly.waiting.forEach(holder -> holder.accept(value));
        }
        return value;
    }

    private Failure locate(Failure failure) {
        if (current != null) {
            failure.about(current);
        }
        for (Assembly holder : open) {
            Slot slot = holder.slot(holder.taken);
            if (slot != null) {
                return failure.in(slot.field);
            }
        }
        return failure;
    }
}
