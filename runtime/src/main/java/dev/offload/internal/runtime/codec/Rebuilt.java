package dev.offload.internal.runtime.codec;

import java.io.ObjectStreamClass;
import java.lang.ref.SoftReference;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Types of the JDK that are taken apart, and made anew, through their public methods. */
enum Rebuilt implements Form {
    // Stored format: the codes are fixed.
    OPTIONAL(1),
    ENTRY(2),
    SOFT_REFERENCE(3),
    LOGGER(4),
    IMAGE(5),
    CLASS_DESCRIPTION(6);

    private final int code;

    Rebuilt(int code) {
        this.code = code;
    }

    /** By name where the class is in a module that a small runtime may lack. */
    static @Nullable Rebuilt of(Class<?> type) {
        if (Classes.isJdk(type) && Map.Entry.class.isAssignableFrom(type) && !Layout.isSerializable(type)) {
            return ENTRY;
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
        @Nullable
        Object[] parts = switch (this) {
            case OPTIONAL -> new Object[] {((Optional<?>) value).orElse(null)};
            case ENTRY -> partsOf((Map.Entry<?, ?>) value);
            case SOFT_REFERENCE -> new Object[] {((SoftReference<?>) value).get()};
            case LOGGER -> new Object[] {((Logger) value).getName()};
            case IMAGE -> Images.partsOf(value);
            case CLASS_DESCRIPTION -> new Object[] {((ObjectStreamClass) value).forClass()};
        };
        writer.out.writeByte(Tag.REBUILT);
        writer.out.writeByte(code);
        writer.out.writeVarInt(parts.length, true);
        return Parts.ingredients(parts);
    }

    static Assembly read(GraphReader reader) {
        int code = reader.in.readByte();
        for (Rebuilt rebuilt : values()) {
            if (rebuilt.code == code) {
                return Assembly.from(Object.class, reader.in.readVarInt(true), rebuilt::build);
            }
        }
        throw new Failure("its code " + code + " is unknown to this release");
    }

    private Object build(@Nullable Object[] parts) {
        return switch (this) {
            case OPTIONAL -> Optional.ofNullable(parts[0]);
            case ENTRY ->
                Boolean.TRUE.equals(parts[0])
                        ? new AbstractMap.SimpleImmutableEntry<>(parts[1], parts[2])
                        : new AbstractMap.SimpleEntry<>(parts[1], parts[2]);
            case SOFT_REFERENCE -> new SoftReference<>(parts[0]);
            case LOGGER -> parts[0] instanceof String name ? Logger.getLogger(name) : Logger.getAnonymousLogger();
            case IMAGE -> Images.build(parts);
            case CLASS_DESCRIPTION -> ObjectStreamClass.lookupAny((Class<?>) parts[0]);
        };
    }

    private static @Nullable Object[] partsOf(Map.Entry<?, ?> entry) {
        return new Object[] {Traits.isUnmodifiableEntry(entry), entry.getKey(), entry.getValue()};
    }
}
