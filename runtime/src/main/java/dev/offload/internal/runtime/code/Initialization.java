package dev.offload.internal.runtime.code;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/**
 * Tells whether a static field's class has been initialized. Reading the field would run the initializer, which a
 * program may mean to run on its ranks alone. Java has no public method for this.
 */
final class Initialization {
    /** It took {@code shouldBeInitialized} from {@code Unsafe}, and made the handle of a static field lazy. */
    private static final int FIRST_JDK_WITH_LAZY_HANDLES = 22;

    private Initialization() {}

    static boolean isDone(Field field) {
        Class<?> owner = field.getDeclaringClass();
        try {
            if (Runtime.version().feature() >= FIRST_JDK_WITH_LAZY_HANDLES) {
                Object handle = MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                        .unreflectVarHandle(field);
                return !handle.getClass().getSimpleName().equals("LazyInitializingVarHandle");
            }
            return !(Boolean) OldJdk.SHOULD_BE_INITIALIZED.invoke(OldJdk.UNSAFE, owner);
        } catch (ReflectiveOperationException | LinkageError cannotTell) {
            return true;
        }
    }

    private static final class OldJdk {
        static final Object UNSAFE;
        static final Method SHOULD_BE_INITIALIZED;

        static {
            try {
                Class<?> type = Class.forName("sun.misc.Unsafe");
                Field instance = type.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                UNSAFE = instance.get(null);
                SHOULD_BE_INITIALIZED = type.getMethod("shouldBeInitialized", Class.class);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("this JDK lacks the module jdk.unsupported", e);
            }
        }
    }
}
