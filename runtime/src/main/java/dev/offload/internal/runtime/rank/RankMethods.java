package dev.offload.internal.runtime.rank;

import static java.util.Objects.requireNonNull;

import dev.offload.TaskContext;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.code.TaskCode;
import dev.offload.internal.runtime.rank.readonly.CheckBudget;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskSignature;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The task methods that the host has named to this rank. Each is loaded when it is first called. */
final class RankMethods {
    final class Method {
        final boolean mayOnlyChangeArguments;
        final CheckBudget readChecks;
        private final String invokerClass;
        private final int index;
        private final Map<Integer, Boolean> onlyReadByParameter = new HashMap<>(0);
        private @Nullable TaskInvoker invoker;
        private TaskSignature signature = TaskSignature.PLAIN;

        private Method(ByteBuffer address) {
            invokerClass = Texts.get(address);
            index = Integer.parseInt(Texts.get(address));
            mayOnlyChangeArguments = Boolean.parseBoolean(Texts.get(address));
            readChecks = new CheckBudget(Texts.get(address));
        }

        void load() throws ReflectiveOperationException {
            if (invoker == null) {
                Constructor<? extends TaskInvoker> constructor = Class.forName(invokerClass, true, loader)
                        .asSubclass(TaskInvoker.class)
                        .getDeclaredConstructor();
                constructor.setAccessible(true);
                invoker = constructor.newInstance();
                signature = invoker.signature(index);
            }
        }

        /** Like all below, it needs {@link #load} first. */
        TaskSignature signature() {
            return signature;
        }

        @Nullable
        Object invoke(TaskContext context, @Nullable Object[] arguments) throws Throwable {
            return requireNonNull(invoker).invoke(index, context, arguments);
        }

        boolean onlyReadsArray(int parameter) {
            return onlyReadByParameter.computeIfAbsent(
                    parameter,
                    first -> TaskCode.onlyReadsArray(requireNonNull(invoker).getClass(), index, parameter));
        }

        /** Whether, with arguments of these very classes, it may do more than change them. */
        boolean hasOtherEffect(@Nullable Object[] arguments) {
            return TaskCode.hasOtherEffect(requireNonNull(invoker).getClass(), index, arguments);
        }
    }

    private final Map<Integer, Method> methods = new HashMap<>();
    private final ClassLoader loader;

    RankMethods(ClassLoader loader) {
        this.loader = loader;
    }

    void define(int id, Payload address) {
        methods.put(id, new Method(Texts.unpack(address)));
    }

    Method get(int id) {
        return requireNonNull(methods.get(id));
    }
}
