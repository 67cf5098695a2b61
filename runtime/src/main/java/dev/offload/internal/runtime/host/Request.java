package dev.offload.internal.runtime.host;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A command that is done when what it wrote is in the journal. */
record Request(Consumer<Dispatcher> action, CompletableFuture<Optional<Outcome.Stopped>> done) implements Command {
    Request(Consumer<Dispatcher> action) {
        this(action, new CompletableFuture<>());
    }

    @Override
    public void runOn(Dispatcher dispatcher) {
        action.accept(dispatcher);
        dispatcher.afterCommit(() -> done.complete(Optional.empty()));
    }

    @Override
    public void abandon(Outcome.Stopped stopped) {
        done.complete(Optional.of(stopped));
    }

    void awaitDone() {
        Optional<Outcome.Stopped> stopped = done.join();
        if (stopped.isPresent()) {
            throw stopped.get().toException();
        }
    }
}
