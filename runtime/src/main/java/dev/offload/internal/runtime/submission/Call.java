package dev.offload.internal.runtime.submission;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.protocol.TaskHeader;
import dev.offload.internal.runtime.protocol.Thrown;
import java.util.List;

/** One call of a task, as its caller made it. It leaves out the arguments, because a program may hold it for long. */
public final class Call {
    public final long id;
    public final Key key;
    public final CalledMethod method;
    public final CallName name;
    public final CallOptions options;
    public final long seed;

    /** The bits of its {@link TaskHeader} that come from the journal's needs. */
    public final int journalFlags;

    /** 1 for the first call of its method by this host. */
    public final long ordinal;

    public final EarlierResult earlierResult;
    public final Completion completion = new Completion();

    public Call(
            long id,
            Key key,
            CalledMethod method,
            CallName name,
            CallOptions options,
            long seed,
            int journalFlags,
            EarlierResult earlierResult) {
        this.id = id;
        this.key = key;
        this.method = method;
        this.name = name;
        this.options = options;
        this.seed = seed;
        this.journalFlags = journalFlags;
        this.earlierResult = earlierResult;
        ordinal = method.countCall();
    }

    private Call(Call writer) {
        id = -writer.id;
        key = writer.key;
        method = writer.method;
        name = writer.name;
        options = writer.options;
        seed = writer.seed;
        journalFlags = (writer.journalFlags & TaskHeader.FORMAT_ONE) | TaskHeader.REBUILD;
        earlierResult = EarlierResult.NONE;
        ordinal = writer.ordinal;
    }

    /** The same call again, for the versions that it writes. Its result is only compared. */
    public Call asRebuild() {
        return new Call(this);
    }

    public boolean isRebuild() {
        return id < 0;
    }

    /** Also true of the tasks that a rebuild calls. */
    public boolean isPartOfRebuild() {
        return (journalFlags & TaskHeader.REBUILD) != 0;
    }

    /** Describes a failure that is the task's own. */
    public TaskFailure failure(Thrown thrown, int attempts, List<Integer> ranks) {
        return new TaskFailure(
                name.toString(), thrown.what(), attempts, ranks, thrown.className(), thrown.message(), thrown.stack());
    }
}
