package dev.offload.internal.runtime.codec.types;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What reflection tells about a class without opening the JDK. */
public final class Classes {
    /** Simple fields come first, so that an object in a cycle mostly has its hash code before a set asks for it. */
    public static final Comparator<Field> FIELD_ORDER = Comparator.comparing(
                    (Field field) -> !field.getType().isPrimitive() && field.getType() != String.class)
            .thenComparing(Field::getName);

    private static final ClassValue<List<Field>> OPEN_FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return stateOf(type)
                    .filter(field -> !isJdk(field.getDeclaringClass()) && field.trySetAccessible())
                    .sorted(FIELD_ORDER)
                    .toList();
        }
    };

    private Classes() {}

    public static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    public static boolean isSerializable(Class<?> type) {
        return Serializable.class.isAssignableFrom(type);
    }

    /** The class and its superclasses, without {@code Object}. */
    public static List<Class<?>> lineage(Class<?> type) {
        List<Class<?>> lineage = new ArrayList<>();
        for (Class<?> next = type; next != null && next != Object.class; next = next.getSuperclass()) {
            lineage.add(next);
        }
        return lineage;
    }

    /** Every field that is neither static nor transient, inherited and captured ones included. */
    public static Stream<Field> stateOf(Class<?> type) {
        return lineage(type).stream()
                .flatMap(owner -> Arrays.stream(owner.getDeclaredFields()))
                .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
    }

    public static Stream<Field> instanceFields(Class<?> owner) {
        return Arrays.stream(owner.getDeclaredFields()).filter(field -> !Modifier.isStatic(field.getModifiers()));
    }

    /** Whether the class or a base of it defines this method of {@code Object} anew. */
    public static boolean overrides(Class<?> type, String method, Class<?>... parameters) {
        try {
            return type.getMethod(method, parameters).getDeclaringClass() != Object.class;
        } catch (NoSuchMethodException | LinkageError e) {
            return false;
        }
    }

    /** The part of the state that can be read and set, in an order that is the same in every JVM. */
    public static List<Field> openFields(Class<?> type) {
        return OPEN_FIELDS.get(type);
    }
}
