package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.BufferElements;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.types.Leaf;
import dev.offload.internal.runtime.codec.types.Parts;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The forms of the language's own kinds of object, and of those that hold no other. */
final class SimpleForms {
    /** A class, or an enum constant. That goes by name, so that a stored one survives a reordering of its enum. */
    static final Form BY_NAME = partless(false, (writer, value) -> {
        if (value instanceof Enum<?> constant) {
            writer.out.writeByte(Tag.ENUM);
            writer.writeClass(constant.getDeclaringClass());
            writer.writeName(constant.name());
        } else {
            writer.out.writeByte(Tag.CLASS);
            writer.writeClass((Class<?>) value);
        }
    });

    static final Form BUFFER_ELEMENTS = partless(true, (writer, value) -> {
        Plain plain = ((BufferElements) value).plain;
        writer.out.writeByte(plain.tag);
        plain.write(writer.out, value);
    });

    private SimpleForms() {}

    static Form of(Plain plain) {
        return partless(plain.isArray(), (writer, value) -> {
            writer.out.writeByte(plain.tag);
            plain.write(writer.out, value);
        });
    }

    static Form of(Leaf leaf) {
        return partless(leaf.isTracked(), (writer, value) -> {
            writer.out.writeByte(leaf.tag);
            leaf.write(writer.out, value, writer.catalog.residents);
        });
    }

    @SuppressWarnings({"rawtypes", "unchecked"})
    static Object readEnum(GraphReader reader) throws ClassNotFoundException {
        return Enum.valueOf((Class) reader.readClass(), reader.readName());
    }

    static Parts writeArray(GraphWriter writer, Object value) {
        Object[] array = (Object[]) value;
        writer.out.writeByte(Tag.ARRAY);
        writer.writeClass(array.getClass().getComponentType());
        writer.out.writeVarInt(array.length, true);
        return Parts.of(array);
    }

    static Assembly readArray(GraphReader reader) throws ClassNotFoundException {
        @Nullable Object[] array = (Object[]) Array.newInstance(reader.readClass(), reader.in.readVarInt(true));
        return new Assembly(array.getClass(), array.length) {
            @Override
            void set(int index, @Nullable Object part) {
                array[index] = part;
            }

            @Override
            Object finish() {
                return array;
            }

            @Override
            Object unfinished() {
                return array;
            }
        };
    }

    static Parts writeProxy(GraphWriter writer, Object value) {
        writer.out.writeByte(Tag.PROXY);
        return Parts.ingredients(value.getClass().getInterfaces(), Proxy.getInvocationHandler(value));
    }

    static Assembly readProxy(GraphReader reader) {
        return Assembly.from(
                Proxy.class,
                2,
                parts -> Proxy.newProxyInstance(
                        reader.catalog.loader, (Class<?>[]) parts[0], (InvocationHandler) parts[1]));
    }

    private static Form partless(boolean tracked, BiConsumer<GraphWriter, Object> writing) {
        return new Form() {
            @Override
            public Parts write(GraphWriter writer, Object value) {
                writing.accept(writer, value);
                return Parts.NONE;
            }

            @Override
            public boolean isTracked() {
                return tracked;
            }
        };
    }
}
