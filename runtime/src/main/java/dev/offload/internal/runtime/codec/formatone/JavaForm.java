package dev.offload.internal.runtime.codec.formatone;

import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.types.Classes;
import java.io.Externalizable;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;

/** An object that only Java serialization copies faithfully. Its parts come back to the graph: see {@link Handover}. */
final class JavaForm implements Form {
    private static final Set<String> HOOKS =
            Set.of("writeObject", "readObject", "writeReplace", "readResolve", "writeExternal", "readExternal");

    /** The JDK's own replacements either hold no other object, or work as well as the original. */
    private static final ClassValue<Boolean> IS_REPLACED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return !Classes.isJdk(type)
                    && Classes.lineage(type).stream().anyMatch(owner -> declares(owner, Set.of("writeReplace")));
        }
    };

    /** Whether the type is serializable, and either is built on such a type of the JDK or has hooks of its own. */
    static boolean isNeededBy(Class<?> type) {
        if (!Serializable.class.isAssignableFrom(type)) {
            return false;
        }
        boolean needed = Externalizable.class.isAssignableFrom(type)
                || Classes.lineage(type).stream()
                        .anyMatch(owner -> Classes.isJdk(owner)
                                ? Serializable.class.isAssignableFrom(owner)
                                : declares(owner, HOOKS));
        if (needed && !Classes.isJdk(type) && !type.isRecord() && !IS_REPLACED.get(type)) {
            requireConstructor(type);
        }
        return needed;
    }

    @Override
    public void write(Graph graph, Object value) throws IOException {
        try {
            graph.javaOutput().writeAndFlush(value);
        } catch (Failure failure) {
            throw value.getClass().isHidden()
                    ? failure
                    : failure.in(value.getClass().getName());
        } catch (IOException | RuntimeException e) {
            Failure failure = Failure.of(e);
            throw ownerOfFailedHook(e).map(failure::about).orElse(failure);
        }
    }

    @Override
    public Object read(Graph graph) throws IOException {
        JavaInput input = graph.javaInput();
        // The stream follows references of its own, unseen.
        graph.countBackReference();
        try {
            return input.readObject();
        } catch (Throwable thrown) {
            throw Failure.of(thrown).about(ownerOfFailedHook(thrown).orElse(input.lastClassName()));
        }
    }

    /** The stream tracks its objects itself, and unlike the graph it knows them before they are complete. */
    @Override
    public boolean isTracked() {
        return false;
    }

    @Override
    public boolean isBuiltLast(Object value) {
        return value instanceof Record || IS_REPLACED.get(value.getClass());
    }

    private static boolean declares(Class<?> owner, Set<String> names) {
        return Arrays.stream(owner.getDeclaredMethods()).map(Method::getName).anyMatch(names::contains);
    }

    /** Java serialization itself would find this out only at the receiver. */
    private static void requireConstructor(Class<?> type) {
        boolean external = Externalizable.class.isAssignableFrom(type);
        Class<?> base = type;
        while (!external && Serializable.class.isAssignableFrom(base)) {
            base = base.getSuperclass();
        }
        boolean samePackage = base.getPackageName().equals(type.getPackageName());
        boolean found = Arrays.stream(base.getDeclaredConstructors())
                .filter(constructor -> constructor.getParameterCount() == 0)
                .mapToInt(Constructor::getModifiers)
                .anyMatch(access -> Modifier.isPublic(access)
                        || (!external && !Modifier.isPrivate(access) && (samePackage || Modifier.isProtected(access))));
        if (!found) {
            throw new Failure("Java serialization needs " + (external ? "a public" : "an accessible")
                    + " constructor without arguments in " + base.getName());
        }
    }

    private static Optional<String> ownerOfFailedHook(Throwable thrown) {
        return Arrays.stream(thrown.getStackTrace())
                .filter(frame -> HOOKS.contains(frame.getMethodName()))
                .map(StackTraceElement::getClassName)
                .filter(name -> !name.startsWith("java.io.Object") && !name.startsWith(Handover.class.getName()))
                .findFirst();
    }
}
