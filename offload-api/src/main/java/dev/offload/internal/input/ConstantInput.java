package dev.offload.internal.input;

import dev.offload.Input;
import org.jspecify.annotations.Nullable;

/** What {@link Input#of} returns. */
public record ConstantInput<T extends @Nullable Object>(T value) implements Input<T> {}
