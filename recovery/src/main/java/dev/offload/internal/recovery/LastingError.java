package dev.offload.internal.recovery;

import org.jspecify.annotations.Nullable;

/**
 * An error that may outlive its attempt, or be what an earlier one left behind. The rank begins nothing more until it
 * is told to {@linkplain AttemptEffect.Instruction#GO_ON go on}.
 *
 * @param name what to tell the user
 * @param signature equal for errors that are alike; null if the rank is of no more use, whoever is to blame
 * @param ofInitializer a class's initializer fails with one error when it runs, and with another at each later use
 */
public record LastingError(String name, @Nullable String signature, boolean ofInitializer) {
    public LastingError(String name, @Nullable String signature) {
        this(name, signature, false);
    }
}
