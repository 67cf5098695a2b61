package dev.offload.internal.runtime.command;

import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A command that is done when what it wrote is in the journal. */
public record Request(Consumer<EffectRunner> action, CompletableFuture<Optional<Outcome.Stopped>> done)
        implements Command {
    public Request(Consumer<EffectRunner> action) {
        this(action, new CompletableFuture<>());
    }

    @Override
    public void runOn(EffectRunner dispatcher) {
        action.accept(dispatcher);
        dispatcher.afterCommit(() -> done.complete(Optional.empty()));
    }

    @Override
    public void abandon(Outcome.Stopped stopped) {
        done.complete(Optional.of(stopped));
    }

    public void awaitDone() {
        Optional<Outcome.Stopped> stopped = done.join();
        if (stopped.isPresent()) {
            throw stopped.get().toException();
        }
    }
}
