package dev.offload.internal.runtime.submission;

import java.util.List;

/**
 * Where a call's result stands in the journal of an earlier start. That tells whether the journalled results of its
 * dependants were made from it. Any thread may read it, and it changes under the lock of {@code Staleness}.
 */
public final class EarlierResult {
    private static final long COMPUTED_NOW = Long.MAX_VALUE;

    /** For a result that no earlier start has seen. Nothing changes it, since it has no digest. */
    public static final EarlierResult NONE = new EarlierResult(COMPUTED_NOW, 0, false, List.of());

    private final long unkeptDigest;
    private final boolean answersCall;
    private volatile long position;
    private volatile List<Call> madeFrom;
    private volatile boolean answeredDependant;

    public EarlierResult(long position, long unkeptDigest, boolean answersCall, List<Call> madeFrom) {
        this.position = position;
        this.unkeptDigest = unkeptDigest;
        this.answersCall = answersCall;
        this.madeFrom = madeFrom;
    }

    /** Where it first stood. What was journalled before that was made from another result. */
    public long position() {
        return position;
    }

    /** The digest of a result that was not kept, and that this start should get again; or 0. */
    public long unkeptDigest() {
        return unkeptDigest;
    }

    /** Whether the call got its outcome from the journal, or was made dormant. */
    public boolean answersCall() {
        return answersCall;
    }

    /** The calls that a result that was not kept depends on, until it is computed again. */
    public List<Call> madeFrom() {
        return madeFrom;
    }

    /** Whether the journal has answered a call that was made from a result that was not kept. */
    public boolean hasAnsweredDependant() {
        return answeredDependant;
    }

    public void onDependantAnswered() {
        answeredDependant = true;
    }

    public void onRecomputed(boolean same) {
        madeFrom = List.of();
        if (!same) {
            position = COMPUTED_NOW;
        }
    }
}
