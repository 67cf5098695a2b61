package dev.offload.internal.runtime.codec.formatone;

import dev.offload.Input;
import dev.offload.Resident;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.collections.Container;
import dev.offload.internal.runtime.codec.collections.SentOrder;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Leaf;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides which form each class takes. */
final class Forms {
    /** A type that is written as a number instead of by name. */
    record Fixed(int id, Class<?> type, Form form) {}

    private Forms() {}

    static List<Fixed> fixed() {
        // Stored format: the ids are fixed. Those below 32 are kept for the tags of Plain.
        List<Fixed> fixed = new ArrayList<>(List.of(
                new Fixed(32, Serializable.class, new JavaForm()),
                new Fixed(33, Collection.class, new CollectionForm()),
                new Fixed(34, Map.Entry.class, new JdkForms.EntryForm()),
                new Fixed(35, Optional.class, new JdkForms.OptionalForm())));
        for (Leaf leaf : Leaf.values()) {
            fixed.add(new Fixed(leaf.tag, leaf.type, new LeafForm(leaf)));
        }
        for (Plain plain : Plain.values()) {
            fixed.add(new Fixed(plain.tag, plain.type, new PlainForm(plain)));
        }
        return fixed;
    }

    /** The type whose form serves this one too, or null if it has a {@link #named} form of its own. */
    static @Nullable Class<?> standInFor(Class<?> type) {
        if (Resident.class.isAssignableFrom(type)) {
            return Resident.class;
        }
        if (type.isArray() || type.isEnum() || Input.class.isAssignableFrom(type)) {
            return null;
        }
        if (Enum.class.isAssignableFrom(type)) {
            return type.getSuperclass();
        }
        if (SentOrder.class.isAssignableFrom(type)) {
            return Collection.class;
        }
        if (Classes.isJdk(type)) {
            if (Container.rebuilds(type)) {
                return Collection.class;
            }
            for (Class<?> kind : List.of(Map.Entry.class, ByteBuffer.class, Path.class, Charset.class)) {
                if (kind.isAssignableFrom(type) && !Serializable.class.isAssignableFrom(type)) {
                    return kind;
                }
            }
        }
        return JavaForm.isNeededBy(type) ? Serializable.class : null;
    }

    static Form named(Class<?> type) {
        if (type.isArray()) {
            return new ArrayForm(type.getComponentType());
        }
        if (type.isEnum()) {
            return new EnumForm(type);
        }
        if (Input.class.isAssignableFrom(type)) {
            throw new Failure("a Task or an Input cannot be inside a value; "
                    + "pass it as an argument itself, or several through Input.all");
        }
        if (type.isHidden()) {
            throw new Failure("its interface must extend Serializable, or be cast as in (Runnable & Serializable)");
        }
        return new FieldsForm(type);
    }

    private record PlainForm(Plain plain) implements Form {
        @Override
        public void write(Graph graph, Object value) {
            plain.write(graph.out, value);
        }

        @Override
        public Object read(Graph graph) {
            return plain.read(graph.in);
        }

        /** Whether two equal strings or boxes are one object is an accident, which must not change the bytes. */
        @Override
        public boolean isTracked() {
            return plain.isArray();
        }
    }

    private record LeafForm(Leaf leaf) implements Form {
        @Override
        public void write(Graph graph, Object value) {
            leaf.write(graph.out, value, graph.residents);
        }

        @Override
        public Object read(Graph graph) {
            return leaf.read(graph.in, graph.residents);
        }

        @Override
        public boolean isTracked() {
            return leaf.isTracked();
        }
    }
}
