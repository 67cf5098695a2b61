package dev.offload.internal.runtime.codec.graph;

import static java.util.Objects.requireNonNull;

import dev.offload.ValueCodec;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.types.Parts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The codecs that the class path names. */
final class UserCodecs {
    private final Map<String, ValueCodec<Object, Object>> byName = new TreeMap<>();

    @SuppressWarnings("unchecked")
    UserCodecs(ClassLoader loader) {
        if (!seesOffload(loader)) {
            return;
        }
        try {
            for (ValueCodec<Object, Object> codec : ServiceLoader.load(ValueCodec.class, loader)) {
                if (Plain.of(codec.type()) != null) {
                    throw new Failure(codec.getClass().getName() + " is a ValueCodec for "
                            + codec.type().getTypeName()
                            + ", which cannot have one; give the value a class of its own");
                }
                byName.put(codec.getClass().getName(), codec);
            }
        } catch (ServiceConfigurationError e) {
            throw new Failure("a line of META-INF/services is wrong (" + e.getMessage() + ")", e);
        }
    }

    /** Null if no codec serves the type. */
    @Nullable
    Form formOf(Class<?> type) {
        List<ValueCodec<Object, Object>> fitting = new ArrayList<>(byName.values());
        fitting.removeIf(codec -> !codec.type().isAssignableFrom(type));
        List<ValueCodec<Object, Object>> best = new ArrayList<>(fitting);
        best.removeIf(codec -> fitting.stream()
                .anyMatch(other -> other.type() != codec.type() && codec.type().isAssignableFrom(other.type())));
        if (best.size() > 1) {
            throw new Failure("both " + best.get(0).getClass().getName() + " and "
                    + best.get(1).getClass().getName() + " are a ValueCodec for it; keep one");
        }
        return best.isEmpty() ? null : (writer, value) -> write(writer, value, best.get(0));
    }

    Assembly read(GraphReader reader) {
        String name = reader.readName();
        ValueCodec<Object, Object> codec = byName.get(name);
        if (codec == null) {
            throw new Failure("its codec " + name + " is not named in META-INF/services/dev.offload.ValueCodec here");
        }
        return Assembly.from(codec.type(), 1, parts -> codec.decode(requireNonNull(parts[0])));
    }

    private static boolean seesOffload(ClassLoader loader) {
        try {
            return Class.forName(ValueCodec.class.getName(), false, loader) == ValueCodec.class;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }

    private static Parts write(GraphWriter writer, Object value, ValueCodec<Object, Object> codec) {
        String name = codec.getClass().getName();
        Object encoded;
        try {
            encoded = codec.encode(value);
        } catch (IOException e) {
            throw Failure.of(e);
        }
        if (encoded == null || codec.type().isInstance(encoded)) {
            throw new Failure(name + ".encode must return a value of another type, and not null");
        }
        writer.out.writeByte(Tag.USER_CODEC);
        writer.writeName(name);
        return Parts.ingredients(encoded);
    }
}
