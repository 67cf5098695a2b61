package dev.offload.internal.runtime.rank;

import dev.offload.TaskContext;
import dev.offload.device.DeviceArray;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.rank.readonly.ReadCheck;
import dev.offload.internal.runtime.rank.residents.AttemptResources;
import dev.offload.spi.TaskSignature;
import dev.offload.spi.TaskSignature.Form;
import dev.offload.spi.TaskSignature.Parameter;
import org.jspecify.annotations.Nullable;

/** Gives each argument the form that its parameter declares, and has those checked that the task may only read. */
final class DeclaredArguments {
    private DeclaredArguments() {}

    /** Replaces them in place. What the resources have lent has its form already, and is checked by them. */
    static void prepare(
            @Nullable Object[] arguments,
            TaskSignature signature,
            TaskContext context,
            @Nullable AttemptResources resources,
            ReadCheck check) {
        for (int i = 0; i < signature.parameters().size(); i++) {
            Parameter parameter = signature.parameters().get(i);
            Object argument = arguments[i];
            if (argument == null || (resources != null && resources.hasLent(argument))) {
                continue;
            }
            if (parameter.form() == Form.BUFFER) {
                arguments[i] = BufferViews.ofArgument(argument, parameter.listDepth(), parameter.readOnly());
            } else if (parameter.form() == Form.DEVICE_ARRAY) {
                DeviceArray<Object> uploaded = context.device().upload(argument);
                arguments[i] = uploaded;
                check.addOwn(parameter.name(), codec -> codec.digest(uploaded.read()));
            } else if (parameter.readOnly() && canChange(argument)) {
                check.addOwn(parameter.name(), codec -> codec.digest(argument));
            }
        }
    }

    private static boolean canChange(Object value) {
        Plain plain = Plain.of(value.getClass());
        return plain == null || plain.isArray();
    }
}
