package dev.offload.internal.runtime.rank.control;

import dev.offload.internal.runtime.protocol.TaskHeader;
import java.util.BitSet;

/**
 * Decides when a rank marks its output as an attempt's. Marks are system calls, which short tasks must not pay for. So a method
 * whose last attempt was short and started no process gets them only when it prints, or turns out otherwise this time.
 */
public final class OutputOwnership {
    /** Marks cost an attempt of this length less than 1%. */
    private static final long SHORT_NANOS = 50_000_000;

    private final RankControl control;
    private final BitSet quietMethods = new BitSet();

    public OutputOwnership(RankControl control) {
        this.control = control;
    }

    /** A command has streams of its own. An attempt that is announced may have killed a rank. */
    public void onBegin(TaskHeader task) {
        control.output()
                .onBegin(
                        task,
                        !task.has(TaskHeader.IS_COMMAND)
                                && (!quietMethods.get(task.method()) || task.has(TaskHeader.ANNOUNCE)));
    }

    public void onEnd(TaskHeader task, boolean succeeded, long elapsedNanos) {
        boolean ownStreams = task.has(TaskHeader.IS_COMMAND);
        boolean awaits = !ownStreams && (!succeeded || control.processes().onSucceeded(elapsedNanos));
        boolean claims = awaits || (!ownStreams && elapsedNanos >= SHORT_NANOS);
        if (quietMethods.get(task.method()) == claims) {
            quietMethods.flip(task.method());
        }
        control.output().onEnd(task, claims, awaits);
    }
}
