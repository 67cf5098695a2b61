package dev.offload.internal.runtime.codec.formatone;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.StoredNames;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objenesis.instantiator.ObjectInstantiator;
import org.objenesis.strategy.StdInstantiatorStrategy;

/**
 * A record or an ordinary object, field by field. As in Java serialization, a record is rebuilt by its canonical
 * constructor, and another object without any constructor.
 */
final class FieldsForm implements Form {
    private final Class<?> type;
    private final List<Field> fields;
    private final int fingerprint;
    private @Nullable ObjectInstantiator<?> instantiator;
    private @Nullable Constructor<?> recordConstructor;

    FieldsForm(Class<?> type) {
        this.type = type;
        List<Field> open = Classes.openFields(type);
        if (hasHiddenState(type, open)) {
            throw new Failure("it has state that cannot be copied; leave it out, or make its field transient");
        }
        fields = type.isRecord() ? inComponentOrder(type, open) : open;
        fingerprint = fields.stream()
                .map(field -> field.getName() + ':' + StoredNames.of(field.getType()))
                .toList()
                .hashCode();
    }

    @Override
    public void write(Graph graph, Object value) throws IllegalAccessException {
        if (graph.isFirstUse(this)) {
            graph.out.writeInt(fingerprint);
        }
        for (Field field : fields) {
            try {
                graph.write(field.get(value));
            } catch (Failure failure) {
                throw failure.in(field);
            }
        }
    }

    @Override
    public Object read(Graph graph) throws ReflectiveOperationException {
        if (graph.isFirstUse(this) && graph.in.readInt() != fingerprint) {
            throw new Failure("the fields of its class have changed since it was serialized");
        }
        if (type.isRecord()) {
            @Nullable Object[] components = new Object[fields.size()];
            for (int i = 0; i < components.length; i++) {
                components[i] = readField(graph, fields.get(i));
            }
            return recordConstructor().newInstance(components);
        }
        Object copy = instantiator().newInstance();
        graph.announce(copy);
        for (Field field : fields) {
            field.set(copy, readField(graph, field));
        }
        return copy;
    }

    @Override
    public boolean isBuiltLast(Object value) {
        return value instanceof Record;
    }

    private static @Nullable Object readField(Graph graph, Field field) {
        try {
            return graph.read();
        } catch (RuntimeException e) {
            throw Failure.of(e).in(field);
        }
    }

    private static boolean hasHiddenState(Class<?> type, List<Field> open) {
        // Reflection does not even list the fields of a class loader, nor of some other classes of the JDK.
        return (Classes.isJdk(type) && type != Object.class)
                || ClassLoader.class.isAssignableFrom(type)
                || Classes.stateOf(type).count() > open.size();
    }

    private static List<Field> inComponentOrder(Class<?> type, List<Field> fields) {
        return Arrays.stream(type.getRecordComponents())
                .map(RecordComponent::getName)
                .flatMap(name -> fields.stream().filter(field -> field.getName().equals(name)))
                .toList();
    }

    private ObjectInstantiator<?> instantiator() {
        if (instantiator == null) {
            instantiator = new StdInstantiatorStrategy().newInstantiatorOf(type);
        }
        return instantiator;
    }

    private Constructor<?> recordConstructor() throws NoSuchMethodException {
        if (recordConstructor == null) {
            recordConstructor = type.getDeclaredConstructor(
                    fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            recordConstructor.setAccessible(true);
        }
        return recordConstructor;
    }
}
