package dev.offload.internal.recovery.gang;

import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.GangSpec;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.state.Allocation;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One attempt of a gang's task: what its members have said so far. */
final class GangAttempt {
    final PendingTask task;
    final Allocation allocation;
    final GangSpec spec;
    /** Empty until all members are ready. */
    final List<Attempt> ofMembers = new ArrayList<>();

    final MemberAnswers<Result> results;
    final MemberAnswers<MemberReport.CheckpointPart> checkpointParts;
    final MemberAnswers<Long> iterations;
    final MemberAnswers<Boolean> rollCall;

    long beganAtNanos;
    long checkpointedAtNanos;
    long firstPartAtNanos;
    long checkpointBytes;
    /** The members have been asked to stop for a gang checkpoint. */
    boolean asked;
    /** The size at which the task is to go on after that; 0 if the gang stays. */
    int nextSize;
    /** A member's exception, which counts only if no other member turns out to have died. */
    Failure.@Nullable Threw threw;
    /** An earlier task of the same members may have caused that. */
    boolean excused;
    /** What becomes of the task, once the members are gone. */
    @Nullable
    Runnable whenGone;

    GangAttempt(Allocation allocation) {
        this.allocation = allocation;
        task = allocation.task;
        int size = allocation.seats().size();
        spec = task.gang().spec;
        results = new MemberAnswers<>(size);
        checkpointParts = new MemberAnswers<>(size);
        iterations = new MemberAnswers<>(size);
        rollCall = new MemberAnswers<>(size);
    }
}
