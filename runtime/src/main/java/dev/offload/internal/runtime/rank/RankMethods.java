package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.TaskContext;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.Texts;
import dev.offload.spi.TaskInvoker;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The task methods that the host has named to this rank. Each is loaded when it is first called. */
final class RankMethods {
    private static final class Method {
        final String invokerClass;
        final int index;

        @Nullable
        TaskInvoker invoker;

        Method(String invokerClass, int index) {
            this.invokerClass = invokerClass;
            this.index = index;
        }
    }

    private final Map<Integer, Method> methods = new HashMap<>();
    private final ClassLoader loader;

    RankMethods(ClassLoader loader) {
        this.loader = loader;
    }

    void define(int id, Payload name) {
        ByteBuffer in = Texts.unpack(name);
        methods.put(id, new Method(Texts.get(in), Integer.parseInt(Texts.get(in))));
    }

    @Nullable
    Object invoke(int id, TaskContext context, @Nullable Object[] arguments) throws Throwable {
        Method method = requireNonNull(methods.get(id));
        if (method.invoker == null) {
            Constructor<?> constructor =
                    Class.forName(method.invokerClass, true, loader).getDeclaredConstructor();
            constructor.setAccessible(true);
            method.invoker = (TaskInvoker) constructor.newInstance();
        }
        return method.invoker.invoke(method.index, context, arguments);
    }
}
