package dev.offload.internal.cli.steer;

import dev.offload.OffloadException;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.recovery.Order;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code offload resize}. */
@Command(
        name = "resize",
        description = "Change the number of ranks of a live run. Those that leave finish their task first.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ResizeCommand implements Callable<Integer> {
    @Mixin
    LiveRun run;

    @Parameters(paramLabel = "RANKS", description = "From the run's min-ranks to its max-ranks.")
    int ranks;

    @Override
    public Integer call() {
        if (ranks < 1) {
            throw new OffloadException("a run needs 1 rank or more, not " + ranks);
        }
        return run.order(new Order.Resize(ranks, true), "The run has " + Phrases.count(ranks, "rank") + ".");
    }
}
