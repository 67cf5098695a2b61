package dev.offload.internal.runtime.protocol;

import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.Payload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the ring from a rank carries. {@link ReportHeader} begins each report, and {@link ReportReader} delivers it. */
public interface ReportsToHost {
    /** The rank has begun to read the attempt's arguments. */
    void onTaken(long attempt);

    /** The code of an attempt with a timeout has begun. */
    void onRunning(long attempt);

    void onSaved(long attempt, Payload progress);

    /**
     * The attempt has a result.
     *
     * @param outputs each a packed {@link StagedFile}
     * @param digest of the result, or 0 unless the host {@linkplain TaskHeader#WANTS_DIGEST wants it}
     */
    void onReturned(long attempt, long elapsedNanos, Payload result, List<Payload> outputs, long digest);

    /** {@code thrown} is a packed {@link Thrown}. */
    void onThrew(long attempt, Payload thrown, @Nullable LastingError lasting);

    /** The rank cannot run the attempt. */
    void onDeclined(long attempt);

    /** The attempt begins, or ends, a wait for tasks that it called. */
    void onWaiting(long attempt, boolean waiting);

    /** {@code request} is a packed {@link AttemptRequest}. */
    void onRequest(long attempt, List<Payload> request);

    /** A member's part of its gang's checkpoint. */
    void onCheckpointPart(long attempt, MemberReport.CheckpointPart.Reason reason, Payload part);

    /** A member asks for its gang to have this size. */
    void onWantsSize(long attempt, int size);

    /** A class file or jar is no longer what the host found. */
    void onCodeChanged(String file);

    /** A task has changed an {@code @In} value, and tasks that have ended may have seen that. */
    void onInputChanged(String reason);

    /** The attempt whose outcome follows has ruined the rank's device. */
    void onDeviceBroke();

    void onDeviceMissing(int deviceBits, String reason);

    void onVersionGained(long version, long bytes);

    /**
     * The value of a version.
     *
     * @param kept whether the rank still has it
     * @param deviceBits where it lay, or 0 for the heap
     */
    void onVersionSent(long version, boolean kept, int deviceBits, Payload value);

    /** The rank does not have the version, and sends no value. */
    void onVersionDropped(long version);

    /** The version cannot be serialized. {@code thrown} is a packed {@link Thrown}. */
    void onVersionUnsendable(long version, Payload thrown);
}
