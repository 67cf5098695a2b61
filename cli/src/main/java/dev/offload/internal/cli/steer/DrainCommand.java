package dev.offload.internal.cli.steer;

import dev.offload.internal.recovery.Order;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code offload drain}. */
@Command(
        name = "drain",
        description = "Take a node out of a live run. Its ranks finish their task, and move with their residents.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class DrainCommand implements Callable<Integer> {
    @Mixin
    LiveRun run;

    @Parameters(paramLabel = "NODE")
    String node;

    @Override
    public Integer call() {
        return run.order(new Order.Drain(node), "The run has no rank on " + node + ".");
    }
}
