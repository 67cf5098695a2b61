package dev.offload.internal.runtime.code;

import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.MethodCode;
import dev.offload.internal.runtime.code.classfile.MethodCode.StaticUse;
import dev.offload.internal.runtime.code.classfile.PlatformCalls;
import dev.offload.internal.runtime.code.classfile.Program;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A static field that some task uses. There is one for each field in the JVM. Safe for many threads. */
final class StaticField {
    private static final ClassValue<Map<String, StaticField>> KNOWN = new ClassValue<>() {
        @Override
        protected Map<String, StaticField> computeValue(Class<?> type) {
            return new ConcurrentHashMap<>();
        }
    };

    final ClassCode owner;
    final Field reflected;
    final String holder;
    final String type;
    final boolean isFinal;

    // Ranks that are threads share the field with main, so what any task does to it is not held against main.
    final Set<MethodCode> assignersInTasks = ConcurrentHashMap.newKeySet();
    volatile boolean isChangedByTasks;

    private volatile boolean isInitialized;
    private @Nullable Set<MethodCode> initializerMethods;
    private @Nullable InitialValue constant;

    private StaticField(StaticUse use, Field reflected) {
        this.reflected = reflected;
        owner = use.owner();
        holder = use.holder();
        type = use.type();
        isFinal = Modifier.isFinal(reflected.getModifiers());
    }

    /** Null for one that the compiler has made, that nothing can change, or that cannot be read. */
    static @Nullable StaticField of(StaticUse use) {
        try {
            Field field = use.owner().type.getDeclaredField(use.name());
            boolean isFixed = Modifier.isFinal(field.getModifiers()) && PlatformCalls.isImmutable(use.type());
            return isFixed || field.isSynthetic() || !field.trySetAccessible()
                    ? null
                    : KNOWN.get(use.owner().type).computeIfAbsent(use.name(), name -> new StaticField(use, field));
        } catch (NoSuchFieldException | LinkageError recompiledOrIncomplete) {
            return null;
        }
    }

    /** Until it is, nobody has set the field. */
    boolean isInitialized() {
        if (!isInitialized && Initialization.isDone(reflected)) {
            isInitialized = true;
        }
        return isInitialized;
    }

    @Nullable
    Object value() {
        return ObjectShape.read(reflected, null);
    }

    /** Null unless it starts as a literal or as its type's default. */
    synchronized @Nullable InitialValue constant(Program program) {
        initializerMethods(program);
        return constant;
    }

    /** The methods that may run while its class is initialized. */
    synchronized Set<MethodCode> initializerMethods(Program program) {
        if (initializerMethods == null) {
            Behaviour initializer = new Behaviour(new Reach(program, true).add(owner.initializer()));
            initializerMethods = initializer.reach.methods;
            constant = initializer.hidesCode() ? null : InitialValue.ofConstant(this, initializer);
        }
        return initializerMethods;
    }

    /** Whether one of these both reads and assigns it, as with a cache or a counter. */
    boolean isUpdatedBy(Iterable<MethodCode> methods) {
        for (MethodCode method : methods) {
            if (method.uses(holder, true) && method.uses(holder, false)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String toString() {
        String name = owner.type.getName();
        return name.substring(name.lastIndexOf('.') + 1).replace('$', '.') + "." + reflected.getName();
    }
}
