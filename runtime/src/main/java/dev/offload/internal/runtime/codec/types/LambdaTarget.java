package dev.offload.internal.runtime.codec.types;

import org.jspecify.annotations.Nullable;

/**
 * The method that a lambda calls.
 *
 * @param kind one of the {@code REF_} kinds of a method handle
 */
public record LambdaTarget(int kind, String owner, String name, String descriptor) {
    /** Null for any other object, and for a lambda whose code cannot be found. */
    public static @Nullable LambdaTarget of(Object lambda) {
        try {
            LambdaSite site = Lambdas.isLambda(lambda.getClass()) ? Lambdas.siteOf(lambda) : null;
            return site == null
                    ? null
                    : new LambdaTarget(
                            site.targetKind(), site.targetClass(), site.targetName(), site.targetDescriptor());
        } catch (Throwable cannotTravel) {
            // Encoding it says why.
            return null;
        }
    }
}
