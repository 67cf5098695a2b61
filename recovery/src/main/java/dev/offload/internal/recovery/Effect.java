package dev.offload.internal.recovery;

/** Something to do. Effects are to be journalled first, and then carried out in the order in which they came. */
public sealed interface Effect permits AttemptEffect, OutcomeEffect, PoolEffect, DataEffect {
    /** Calls the one method that is for this effect. */
    void accept(Handlers handlers);

    /** Between them they have a method for every effect, so a new effect does not compile until it is handled. */
    record Handlers(
            AttemptEffect.Handler attempts,
            OutcomeEffect.Handler outcomes,
            PoolEffect.Handler pool,
            DataEffect.Handler data) {}
}
