package dev.offload.internal.runtime.output;

import dev.offload.internal.run.logs.LogStream;
import dev.offload.internal.run.logs.RankLog;
import dev.offload.internal.runtime.protocol.TaskHeader;

/** For a rank that is a thread. It shares the JVM's streams with all others, so only what its commands write is kept. */
public record ThreadOutput(RankLog log) implements AttemptOutput {
    @Override
    public void logOfCommand(TaskHeader task, LogStream stream, byte[] bytes, int length) {
        log.writeOfCommand(stream, AttemptOutput.ownerOf(task), bytes, length);
    }

    @Override
    public void onEnd(TaskHeader task, boolean claims, boolean awaits) {
        log.endCommand();
    }
}
