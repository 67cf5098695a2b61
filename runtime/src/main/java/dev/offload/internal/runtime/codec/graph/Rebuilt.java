package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.collections.Traits;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Images;
import dev.offload.internal.runtime.codec.types.Parts;
import dev.offload.internal.runtime.codec.types.Slot;
import java.io.ObjectStreamClass;
import java.lang.ref.SoftReference;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Types of the JDK that are taken apart through their public methods, and made anew. */
enum Rebuilt implements Form {
    // Stored format: the codes are fixed.
    OPTIONAL(1),
    ENTRY(2),
    SOFT_REFERENCE(3),
    LOGGER(4),
    IMAGE(5),
    CLASS_DESCRIPTION(6),
    UNMODIFIABLE_ENTRY(7);

    private static final Slot CONTENT = Slot.of(Optional.class, "value");
    private static final Slot[] OF_ENTRY = slotsOfEntry(AbstractMap.SimpleEntry.class);
    private static final Slot[] OF_UNMODIFIABLE_ENTRY = slotsOfEntry(AbstractMap.SimpleImmutableEntry.class);

    private final int code;

    Rebuilt(int code) {
        this.code = code;
    }

    /** By name where the class is in a module that a small runtime may lack. */
    static @Nullable Rebuilt of(Class<?> type) {
        if (Classes.isJdk(type) && Map.Entry.class.isAssignableFrom(type) && !Classes.isSerializable(type)) {
            return Traits.isUnmodifiableEntry(type) ? UNMODIFIABLE_ENTRY : ENTRY;
        }
        return switch (type.getName()) {
            case "java.util.Optional" -> OPTIONAL;
            case "java.lang.ref.SoftReference" -> SOFT_REFERENCE;
            case "java.util.logging.Logger" -> LOGGER;
            case "java.awt.image.BufferedImage" -> IMAGE;
            case "java.io.ObjectStreamClass" -> CLASS_DESCRIPTION;
            default -> null;
        };
    }

    @Override
    public Parts write(GraphWriter writer, Object value) {
        Parts parts = partsOf(value);
        writer.out.writeByte(Tag.REBUILT);
        writer.out.writeByte(code);
        writer.out.writeVarInt(parts.values().length, true);
        return parts;
    }

    static Assembly read(GraphReader reader) {
        int code = reader.in.readByte();
        for (Rebuilt rebuilt : values()) {
            if (rebuilt.code == code) {
                return rebuilt.assembly(reader.in.readVarInt(true));
            }
        }
        throw new Failure("its code " + code + " is unknown to this release");
    }

    private Parts partsOf(Object value) {
        return switch (this) {
            case OPTIONAL ->
                ((Optional<?>) value)
                        .map(content -> Parts.ofFields(new Object[] {content}))
                        .orElse(Parts.NONE);
            case ENTRY, UNMODIFIABLE_ENTRY ->
                Parts.ofFields(((Map.Entry<?, ?>) value).getKey(), ((Map.Entry<?, ?>) value).getValue());
            case SOFT_REFERENCE -> Parts.ingredients(new Object[] {((SoftReference<?>) value).get()});
            case LOGGER -> Parts.ingredients(((Logger) value).getName());
            case IMAGE -> Parts.ingredients(Images.partsOf(value));
            case CLASS_DESCRIPTION -> Parts.ingredients(((ObjectStreamClass) value).forClass());
        };
    }

    /** An optional or an entry is made first and filled later, since it is often part of a cycle. */
    private Assembly assembly(int size) {
        return switch (this) {
            case OPTIONAL ->
                size == 0 ? Assembly.into(Optional.empty()) : Assembly.into(Optional.of(Assembly.ABSENT), CONTENT);
            case ENTRY -> Assembly.into(new AbstractMap.SimpleEntry<>(null, null), OF_ENTRY);
            case UNMODIFIABLE_ENTRY ->
                Assembly.into(new AbstractMap.SimpleImmutableEntry<>(null, null), OF_UNMODIFIABLE_ENTRY);
            case SOFT_REFERENCE -> Assembly.from(SoftReference.class, size, parts -> new SoftReference<>(parts[0]));
            case LOGGER ->
                Assembly.from(
                        Logger.class,
                        size,
                        parts ->
                                parts[0] instanceof String name ? Logger.getLogger(name) : Logger.getAnonymousLogger());
            case IMAGE -> Assembly.from(Object.class, size, Images::build);
            case CLASS_DESCRIPTION ->
                Assembly.from(ObjectStreamClass.class, size, parts -> ObjectStreamClass.lookupAny((Class<?>) parts[0]));
        };
    }

    private static Slot[] slotsOfEntry(Class<?> type) {
        return new Slot[] {Slot.of(type, "key"), Slot.of(type, "value")};
    }
}
