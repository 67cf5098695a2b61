package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.JdkAccess;
import dev.offload.internal.runtime.codec.types.Slot;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the {@code static final} fields that hold an object. A marker such as {@code new Object()} says nothing of where
 * it is declared, so this looks at every class that the program has loaded. It initializes none.
 */
final class StaticFields {
    /** Offload's own code and libraries, which are most of the classes, and hand out no constants. */
    private static final List<String> SKIPPED = List.of(
            "dev.offload.internal.",
            "net.openhft.",
            "javassist.",
            "com.esotericsoftware.kryo.",
            "com.dynatrace.hash4j.",
            "picocli.",
            "mpi.");

    private static final ClassValue<List<Field>> CANDIDATES = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> owner) {
            try {
                return Arrays.stream(owner.getDeclaredFields())
                        .filter(field -> Modifier.isStatic(field.getModifiers())
                                && Modifier.isFinal(field.getModifiers())
                                && !field.getType().isPrimitive()
                                && !field.getType().isEnum()
                                && field.getType() != String.class
                                && !field.isSynthetic())
                        .toList();
            } catch (LinkageError typeOfAFieldIsMissing) {
                return List.of();
            }
        }
    };

    private final List<List<Class<?>>> classesByLoader = new ArrayList<>();
    private final int[] scannedByLoader;
    private final List<Field> fields = new ArrayList<>();
    private long encodings;

    StaticFields(ClassLoader loader) {
        for (ClassLoader next = loader;
                next != null && next != ClassLoader.getPlatformClassLoader();
                next = next.getParent()) {
            classesByLoader.add(JdkAccess.classesOf(next));
        }
        scannedByLoader = new int[classesByLoader.size()];
    }

    /** Takes in the classes that were loaded since the last encoding. */
    void refresh() {
        encodings++;
        for (int i = 0; i < scannedByLoader.length; i++) {
            List<Class<?>> loaded = classesByLoader.get(i);
            if (loaded.size() > scannedByLoader[i]) {
                List<Class<?>> fresh;
                synchronized (loaded) {
                    fresh = new ArrayList<>(loaded.subList(scannedByLoader[i], loaded.size()));
                }
                scannedByLoader[i] += fresh.size();
                fresh.forEach(owner -> fields.addAll(candidatesIn(owner)));
            }
        }
    }

    Holders holdersOf(Class<?> type) {
        return new Holders(type);
    }

    private static List<Field> candidatesIn(Class<?> owner) {
        String name = owner.getName();
        for (String prefix : SKIPPED) {
            if (name.startsWith(prefix)) {
                return List.of();
            }
        }
        return CANDIDATES.get(owner);
    }

    /** The fields that hold objects of exactly one class. */
    final class Holders {
        private final Class<?> type;
        private final IdentityHashMap<Object, List<Field>> byObject = new IdentityHashMap<>(2);
        private final List<Field> unread = new ArrayList<>();
        private int taken;
        private long updatedAt = -1;

        private Holders(Class<?> type) {
            this.type = type;
            if (Classes.isJdk(type) && !type.isArray()) {
                // The JDK's loaders keep no list.
                Stream.concat(Classes.lineage(type).stream(), Stream.of(type.getNestHost()))
                        .distinct()
                        .forEach(owner -> expect(CANDIDATES.get(owner)));
            }
        }

        /** Those of the object's own classes first, and the same in every JVM. */
        List<Field> fieldsThatHold(Object value) {
            if (updatedAt != encodings) {
                updatedAt = encodings;
                if (taken < fields.size()) {
                    expect(fields.subList(taken, fields.size()));
                    taken = fields.size();
                }
                if (!unread.isEmpty()) {
                    unread.removeIf(this::tryToRead);
                }
            }
            return byObject.isEmpty() ? List.of() : byObject.getOrDefault(value, List.of());
        }

        private void expect(List<Field> candidates) {
            for (Field field : candidates) {
                if (field.getType().isAssignableFrom(type)) {
                    unread.add(field);
                }
            }
        }

        private boolean tryToRead(Field field) {
            if (!JdkAccess.isInitialized(field.getDeclaringClass())) {
                return false;
            }
            Object value = Slot.getStatic(field);
            if (value != null && value.getClass() == type) {
                List<Field> holding = new ArrayList<>(byObject.getOrDefault(value, List.of()));
                byObject.put(value, holding);
                holding.add(field);
                holding.sort(Comparator.comparing((Field each) -> !Sentinels.isDeclaredByItsClass(each, value))
                        .thenComparing(each -> each.getDeclaringClass().getName())
                        .thenComparing(Field::getName));
            }
            return true;
        }
    }
}
