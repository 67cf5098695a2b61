package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.collections.SentOrder;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import dev.offload.internal.runtime.codec.types.StoredNames;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes the objects of one encoding, depth first. It keeps its own stack, so no depth is too great. */
public final class GraphWriter {
    private static final int MOST_WRAPPERS = 2;

    private static final class Frame {
        final Object owner;
        final Parts parts;
        int next;

        Frame(Object owner, Parts parts) {
            this.owner = owner;
            this.parts = parts;
        }
    }

    final ChunkOutput out;
    final Catalog catalog;

    /** Whether this writes an identity, which leaves out all that rests on hash order, and is never read. */
    final boolean canonical;

    private final Set<Object> leftOut;
    private final Deque<Frame> open = new ArrayDeque<>();
    private final IdentityHashMap<Object, Integer> handles = new IdentityHashMap<>(8);
    private final Map<String, Integer> textHandles = new HashMap<>();
    private final Set<Object> unbuilt = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private final Map<Object, Integer> names = new HashMap<>();
    private final Set<Form> usedForms = new HashSet<>();
    private int lowestReference = Integer.MAX_VALUE;
    private boolean sawHashOrder;
    private boolean omitsOptionalFields;
    private @Nullable Segments segments;
    /** The frame whose parts are the elements of the indexed list. */
    private @Nullable Frame indexed;

    /** Leaves out each optional field that holds one of {@code leftOut}. */
    public GraphWriter(Catalog catalog, ChunkOutput out, boolean canonical, Set<Object> leftOut) {
        this.catalog = catalog;
        this.out = out;
        this.canonical = canonical;
        this.leftOut = leftOut;
        catalog.statics.refresh();
    }

    /** One that writes only what makes a value what it is: nothing that rests on hash order, and no transient field. */
    public static GraphWriter forDigest(Catalog catalog, ChunkOutput out) {
        GraphWriter writer = new GraphWriter(catalog, out, true, Set.of());
        writer.omitsOptionalFields = true;
        return writer;
    }

    /** Whether {@link #writeIndexed} takes the value. A list of the program's may be anything once its own code has read it. */
    public static boolean canIndex(Object value) {
        return value instanceof Object[] || (value instanceof List && Classes.isJdk(value.getClass()));
    }

    /** Writes a value that is alone in its encoding, and then its {@code ListIndex}. */
    public void writeIndexed(Object list) {
        segments = new Segments(list instanceof Object[] array ? array : ((List<?>) list).toArray());
        write(list);
        segments.writeIndex(out);
    }

    public void write(Object root) {
        Object current = root;
        try {
            begin(root);
            for (Frame top = open.peek(); top != null; top = open.peek()) {
                Parts parts = top.parts;
                if (top.next > 0 && top.next == parts.neededFirst()) {
                    unbuilt.remove(top.owner);
                }
                if (top.next == parts.values().length) {
                    open.pop();
                    if (segments != null && top == indexed) {
                        segments.onLastElementWritten();
                    }
                    continue;
                }
                Object part = parts.values()[top.next++];
                if (segments != null && top == indexed) {
                    beforeElement(segments, top.next - 1, part);
                }
                if (part == null || (omitsOptionalFields && parts.isOptional(top.next - 1))) {
                    out.writeByte(Tag.NULL);
                } else if (!leftOut.isEmpty() && parts.isOptional(top.next - 1) && leftOut.contains(part)) {
                    out.writeByte(Tag.LEFT_OUT);
                } else {
                    current = part;
                    begin(part);
                }
            }
        } catch (Throwable thrown) {
            throw locate(Failure.of(thrown).about(current.getClass()));
        }
    }

    /** The oldest handle that has been referred to since the last call. */
    public int takeLowestReference() {
        int lowest = lowestReference;
        lowestReference = Integer.MAX_VALUE;
        return lowest;
    }

    /** After a failure: whether leaving out a field might help. */
    public boolean failedInOptionalField() {
        return open.stream().anyMatch(frame -> frame.parts.isOptional(frame.next - 1));
    }

    /** Writes an object's tag and header, and returns its parts. */
    Parts describe(Catalog.Kind kind, Object value) throws Throwable {
        Constant constant = catalog.constantOf(kind, value);
        return constant != null ? constant.write(this) : kind.form().write(this, value);
    }

    void writeClass(Class<?> type) {
        if (type.isHidden()) {
            throw new Failure("its class was made at run time, and has no name; " + Failure.CODEC_REMEDY);
        }
        writeName(StoredNames.of(type));
    }

    /** Writes a text of the format's own in full the first time, and then as a number. */
    void writeName(String name) {
        Integer known = names.putIfAbsent(name, names.size() + 1);
        out.writeVarInt(known == null ? 0 : known, true);
        if (known == null) {
            out.writeString(name);
        }
    }

    boolean isFirstUse(Form form) {
        return usedForms.add(form);
    }

    /** Notes that the bytes may differ for an equal value. */
    void noteHashOrder() {
        sawHashOrder = true;
    }

    public boolean sawHashOrder() {
        return sawHashOrder;
    }

    private void begin(Object value) throws Throwable {
        // By equality, since whether two equal strings are one object is an accident that must not change the bytes.
        if (value instanceof String text && text.length() >= Tag.SHARED_TEXT_CHARS) {
            Integer known = textHandles.putIfAbsent(text, nextHandle());
            if (known != null) {
                writeReference(known);
                return;
            }
        }
        Catalog.Kind kind = catalog.kindOf(value.getClass());
        Integer known = kind.form().isTracked() ? handles.putIfAbsent(value, nextHandle()) : null;
        if (known != null) {
            if (unbuilt.contains(value) && !open.element().parts.takesLate()) {
                throw new Failure("it is part of a cycle, but can only be rebuilt after its contents; "
                        + "pass an ordinary object of the cycle instead");
            }
            writeReference(known);
            return;
        }
        Parts parts = describe(kind, value);
        if (parts.values().length > 0) {
            open.push(new Frame(value, parts));
            if (segments != null && open.size() <= MOST_WRAPPERS + 1 && segments.startAt(parts.values())) {
                indexed = open.peek();
            }
            if (parts.neededFirst() > 0) {
                unbuilt.add(value);
            }
        }
    }

    private void beforeElement(Segments index, int number, @Nullable Object element) {
        boolean large = ArrayRange.isLarge(element);
        if (large || index.isFull(out)) {
            index.begin(out, number, nextHandle());
            names.clear();
            usedForms.clear();
        }
        if (large) {
            ArrayRange.pad(out, requireNonNull(element));
        }
    }

    public int nextHandle() {
        return handles.size() + textHandles.size();
    }

    private void writeReference(int handle) {
        lowestReference = Math.min(lowestReference, handle);
        if (segments != null) {
            segments.onReference(handle);
        }
        out.writeByte(Tag.REFERENCE);
        out.writeVarInt(handle, true);
    }

    /** Names the nearest holder that is the user's, or else the nearest field. */
    private Failure locate(Failure failure) {
        for (boolean jdkToo : new boolean[] {false, true}) {
            for (Frame frame : open) {
                Slot slot = frame.parts.slot(frame.next - 1);
                Class<?> holder = frame.owner.getClass();
                if (holder.isHidden()) {
                    return failure.in("a lambda of " + holder.getNestHost().getName());
                }
                if (slot != null && (jdkToo || !Classes.isJdk(slot.field.getDeclaringClass()))) {
                    return failure.in(slot.field);
                }
                if (!holder.isArray() && !Classes.isJdk(holder) && !(frame.owner instanceof SentOrder)) {
                    return failure.in(holder.getName());
                }
            }
        }
        return failure;
    }
}
