package dev.offload.internal.runtime.journal;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.RankId;
import java.util.List;

/** One record of the journal. Their bytes are a stored format: see {@link EntryFormat}. */
public sealed interface Entry {
    /** Begins every segment. */
    record Opened(String classPathDigest, boolean byNewHost) implements Entry {}

    /** Gives a method a number, which holds for the rest of the segment. */
    record MethodNamed(int method, String name, String signature, long earlierCalls) implements Entry {}

    /** The task is to be run. A call that is answered from the journal leaves no record. */
    record Called(long task, Key key, int method, String label, long parent) implements Entry {}

    /** Some of its inputs. Resuming does not need them, but tools do. */
    record DependsOn(long task, List<Long> inputs) implements Entry {}

    /** {@code bytes} went with it: arguments, inputs, its save and the residents that the rank lacked. */
    record Dispatched(long task, RankId rank, int number, long bytes) implements Entry {}

    record Retried(long task, RankId rank) implements Entry {}

    record Replayed(long task, RankId rank, boolean charged) implements Entry {}

    record Saved(long task, Key key, Stored progress) implements Entry {}

    /** A file that the task's next result comes with. */
    record Published(long task, Key key, String path, String digest) implements Entry {}

    record Completed(long task, Key key, RankId rank, long elapsedNanos, Stored result, int files) implements Entry {}

    /** The task's own failure, with which a resumed run answers it. */
    record Failed(long task, Key key, TaskFailure failure) implements Entry {}

    /** The task was cancelled, or an input failed. A resumed run finds that out anew. */
    record Dropped(long task) implements Entry {}

    /** Something that {@code main} must see again on resume. Notes and tasks draw on one series of ids. */
    record Noted(long id, Key key, Stored value) implements Entry {}

    /** Ids below {@code nextId} are void. */
    record Checkpointed(long nextId, Stored state) implements Entry {}

    record RankJoined(RankId rank, String node, boolean replacement) implements Entry {}

    record RankLost(RankId rank, String node, String cause) implements Entry {}

    /** A rank that the run no longer needed has quit. */
    record RankLeft(RankId rank, String node) implements Entry {}

    record Resized(int ranks) implements Entry {}

    /** One rank's residents begin to move to another. */
    record Migrating(RankId from, RankId to) implements Entry {}

    /** A finished writer runs again for the sake of a lost version. Its further records have the negative of its id. */
    record Rebuilding(long task) implements Entry {}

    /** A version's checkpoint is on disk. */
    record ResidentStored(long version, long bytes) implements Entry {}

    /** A version travelled between the host and a rank without a task. */
    record Moved(long version, RankId rank, long bytes, boolean toHost) implements Entry {}

    /** A snapshot that the next {@link Checkpointed} record's state names. */
    record Kept(String snapshot) implements Entry {}

    /** The program closed its runtime without an exception. */
    record Finished() implements Entry {}
}
