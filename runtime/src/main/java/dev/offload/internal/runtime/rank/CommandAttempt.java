package dev.offload.internal.runtime.rank;

import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.recovery.resources.Slot;
import dev.offload.internal.run.logs.LogStream;
import dev.offload.internal.runtime.command.CommandContext;
import dev.offload.internal.runtime.protocol.TaskHeader;
import dev.offload.internal.runtime.rank.residents.Declined;
import java.nio.file.Path;
import java.util.List;

/** A rank's services to the attempt of a command. */
record CommandAttempt(RankParts rank, TaskHeader task, List<Slot> slots, AttemptFiles files) implements CommandContext {
    /** The signal reaches a program before the supervisor has told the host, and the host the rank. */
    private static final long SUSPENSION_NEWS_NANOS = 3_000_000_000L;

    @Override
    public Path sharedScratch() {
        return files.sharedScratch();
    }

    @Override
    public void adoptOutput(Path target) {
        files.adopt(target);
    }

    @Override
    public void log(LogStream stream, byte[] bytes, int length) {
        rank.control().output().logOfCommand(task, stream, bytes, length);
    }

    @Override
    public void killLeftovers() {
        rank.control().processes().killOrphans(task.attempt());
    }

    @Override
    public void declineIfSuspended() {
        long startNanos = Waits.nanoTime();
        while (!rank.control().isSaveWanted() && Waits.nanoTime() - startNanos < SUSPENSION_NEWS_NANOS) {
            Waits.parkNanos(SUSPENSION_NEWS_NANOS / 100);
        }
        if (rank.control().isSaveWanted()) {
            throw new Declined();
        }
    }
}
