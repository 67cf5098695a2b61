package dev.offload.internal.runtime.codec.types;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Finds the methods by which a class takes part in Java serialization, whether or not it is {@code Serializable}. */
public final class Hooks {
    private Hooks() {}

    /** {@code writeObject} or {@code readObject}, as a handle from two objects to void. */
    public static @Nullable MethodHandle declared(Class<?> owner, String name, Class<?> stream) {
        MethodHandle hook = find(owner, name, MethodType.methodType(void.class, stream));
        if (hook == null) {
            return null;
        }
        MethodHandleInfo info = JdkAccess.TRUSTED.revealDirect(hook);
        return info.getDeclaringClass() == owner && Modifier.isPrivate(info.getModifiers())
                ? hook.asType(MethodType.methodType(void.class, Object.class, Object.class))
                : null;
    }

    /** {@code writeReplace} or {@code readResolve}, as a handle from an object to an object. */
    public static @Nullable MethodHandle inherited(Class<?> type, String name) {
        MethodHandle hook = find(type, name, MethodType.methodType(Object.class));
        if (hook == null) {
            return null;
        }
        MethodHandleInfo info = JdkAccess.TRUSTED.revealDirect(hook);
        Class<?> owner = info.getDeclaringClass();
        int access = info.getModifiers();
        boolean visible = owner == type
                || Modifier.isPublic(access)
                || Modifier.isProtected(access)
                || (!Modifier.isPrivate(access) && owner.getPackageName().equals(type.getPackageName()));
        return visible ? hook.asType(MethodType.genericMethodType(1)) : null;
    }

    /** Unlike reflection, this loads no class that the other methods name, and that may be missing. */
    private static @Nullable MethodHandle find(Class<?> type, String name, MethodType signature) {
        try {
            return JdkAccess.TRUSTED.findVirtual(type, name, signature);
        } catch (NoSuchMethodException | IllegalAccessException none) {
            return null;
        }
    }
}
