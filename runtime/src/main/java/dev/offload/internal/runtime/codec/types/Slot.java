package dev.offload.internal.runtime.codec.types;

import dev.offload.internal.runtime.codec.bytes.Failure;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** A field that can be read and set, also in a record or a class of the JDK. Thread-safe. */
public final class Slot {
    public final Field field;

    /** Whether the field is left out if what it holds cannot travel. */
    final boolean optional;

    private final boolean open;
    private final boolean settable;
    private @Nullable MethodHandle getter;
    private @Nullable MethodHandle setter;

    public Slot(Field field) {
        this(field, false);
    }

    public Slot(Field field, boolean optional) {
        this.field = field;
        this.optional = optional;
        open = field.trySetAccessible();
        settable = open
                && !field.getDeclaringClass().isRecord()
                && !field.getDeclaringClass().isHidden();
    }

    public static Slot of(Class<?> owner, String name) {
        try {
            return new Slot(owner.getDeclaredField(name));
        } catch (NoSuchFieldException e) {
            throw Failure.of(e);
        }
    }

    /** Reading a static field initializes its class. */
    public static @Nullable Object getStatic(Field field) {
        try {
            return field.trySetAccessible()
                    ? field.get(null)
                    : JdkAccess.TRUSTED.unreflectGetter(field).invoke();
        } catch (Throwable thrown) {
            throw Failure.of(thrown);
        }
    }

    @Nullable
    public Object get(Object owner) {
        try {
            if (open) {
                return field.get(owner);
            }
            MethodHandle handle = getter;
            if (handle == null) {
                handle = JdkAccess.TRUSTED.unreflectGetter(field).asType(MethodType.genericMethodType(1));
                getter = handle;
            }
            return (Object) handle.invokeExact(owner);
        } catch (Throwable thrown) {
            throw Failure.of(thrown);
        }
    }

    public void set(Object owner, @Nullable Object value) {
        try {
            if (settable) {
                field.set(owner, value);
                return;
            }
            MethodHandle handle = setter;
            if (handle == null) {
                handle = JdkAccess.TRUSTED
                        .findSetter(field.getDeclaringClass(), field.getName(), field.getType())
                        .asType(MethodType.methodType(void.class, Object.class, Object.class));
                setter = handle;
            }
            handle.invokeExact(owner, value);
        } catch (Throwable thrown) {
            throw Failure.of(thrown);
        }
    }
}
