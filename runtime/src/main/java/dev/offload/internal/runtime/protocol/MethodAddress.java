package dev.offload.internal.runtime.protocol;

import dev.offload.spi.TaskMethod;

/** Names a task's method to another process. The fields are those of {@link TaskMethod}. */
public record MethodAddress(String invoker, int index, String name, String signature, int version) {
    public static MethodAddress of(TaskMethod method) {
        return new MethodAddress(
                method.invoker().getName(), method.index(), method.name(), method.signature(), method.version());
    }
}
