package dev.offload.internal.runtime.codec;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers.UUIDSerializer;
import dev.offload.Input;
import dev.offload.InputFile;
import dev.offload.Resident;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides which form each class takes. */
final class Forms {
    /** A type that is written as a number instead of by name. */
    record Fixed(int id, Class<?> type, Form form) {}

    private Forms() {}

    static List<Fixed> fixed(Kryo kryo) {
        // Stored format: the ids are fixed. Those below 32 are kept for the tags of Plain.
        List<Fixed> fixed = new ArrayList<>(List.of(
                new Fixed(32, Serializable.class, new JavaForm()),
                new Fixed(33, Collection.class, new CollectionForm()),
                new Fixed(34, Map.Entry.class, new JdkForms.EntryForm()),
                new Fixed(35, Optional.class, new JdkForms.OptionalForm()),
                new Fixed(36, ByteBuffer.class, new JdkForms.ByteBufferForm()),
                new Fixed(37, Path.class, new JdkForms.PathForm()),
                new Fixed(38, InputFile.class, new InputFileForm()),
                new Fixed(39, UUID.class, new KryoValueForm(kryo, UUID.class, new UUIDSerializer())),
                kryoValue(40, BigInteger.class, kryo),
                kryoValue(41, BigDecimal.class, kryo),
                kryoValue(42, Instant.class, kryo),
                kryoValue(43, Duration.class, kryo),
                kryoValue(44, LocalDate.class, kryo),
                kryoValue(45, LocalDateTime.class, kryo),
                kryoValue(46, OptionalInt.class, kryo),
                kryoValue(47, OptionalLong.class, kryo),
                kryoValue(48, OptionalDouble.class, kryo),
                kryoValue(49, Charset.class, kryo),
                new Fixed(50, Resident.class, new ResidentForm())));
        for (Plain plain : Plain.values()) {
            fixed.add(new Fixed(plain.tag, plain.type, new PlainForm(plain)));
        }
        return fixed;
    }

    /** The type whose form serves this one too, or null if it has a {@link #named} form of its own. */
    static @Nullable Class<?> standInFor(Class<?> type) {
        if (type.isArray() || type.isEnum() || Input.class.isAssignableFrom(type)) {
            return null;
        }
        if (Resident.class.isAssignableFrom(type)) {
            return Resident.class;
        }
        if (Enum.class.isAssignableFrom(type)) {
            return type.getSuperclass();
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

    private static Fixed kryoValue(int id, Class<?> type, Kryo kryo) {
        return new Fixed(id, type, new KryoValueForm(kryo, type, kryo.getDefaultSerializer(type)));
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

    /** An immutable value that Kryo writes exactly. */
    @SuppressWarnings({"rawtypes", "unchecked"})
    private record KryoValueForm(Kryo kryo, Class<?> type, Serializer serializer) implements Form {
        @Override
        public void write(Graph graph, Object value) {
            serializer.write(kryo, graph.out, value);
        }

        @Override
        public Object read(Graph graph) {
            return serializer.read(kryo, graph.in, type);
        }

        @Override
        public boolean isTracked() {
            return false;
        }
    }
}
