package dev.offload.internal.cli.steer;

import dev.offload.OffloadException;
import dev.offload.internal.recovery.Order;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code offload migrate}. */
@Command(name = "migrate", description = "Move a rank's residents to another rank or node of a live run.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class MigrateCommand implements Callable<Integer> {
    @Mixin
    LiveRun run;

    @Parameters(index = "0", paramLabel = "FROM_RANK")
    int from;

    @Parameters(
            index = "1",
            paramLabel = "TO_RANK_OR_NODE",
            description = "If the node has no rank, the rank itself moves there.")
    String to;

    @Override
    public Integer call() {
        if (from < 0 || to.startsWith("-")) {
            throw new OffloadException("ranks are numbered from 0");
        }
        boolean toRank = to.matches("\\d{1,9}");
        return run.order(
                toRank ? new Order.Migrate(from, Integer.parseInt(to)) : new Order.MigrateToNode(from, to),
                "The residents of rank " + from + " have moved to " + (toRank ? "rank " : "") + to + ".");
    }
}
