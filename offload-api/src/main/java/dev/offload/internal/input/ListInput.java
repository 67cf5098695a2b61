package dev.offload.internal.input;

import dev.offload.Input;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@link Input#all} returns. */
public record ListInput<T extends @Nullable Object>(List<Input<?>> items) implements Input<List<T>> {}
