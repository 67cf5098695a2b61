package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.submission.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One save or gang checkpoint, as the host holds it. */
final class TaskSave {
    /** An attempt that waits until the save is in the journal. */
    record Waiter(RankId rank, long attempt) {}

    /** Null if the whole is in a store. For a gang, the list of the members' items, with null for each large one. */
    final @Nullable Payload small;

    /** What is in the stores: by member, or else at {@link TaskPlan.Large#WHOLE}. */
    final Map<Integer, ValueBytes> large = new TreeMap<>();

    /** The same as values of the coordinator's table, once it has them. */
    final Map<Integer, Long> values = new TreeMap<>();

    final List<Waiter> waiters = new ArrayList<>(1);

    /** How many of its values the run's folder still lacks. */
    int unwritten;

    TaskSave(@Nullable Payload small) {
        this.small = small;
    }

    /** The one that an earlier start has left, if any. */
    static @Nullable TaskSave of(Submission.Progress earlier) {
        ValueBytes bytes = earlier.save();
        if (bytes == null) {
            return null;
        }
        TaskSave save = new TaskSave(bytes.inline());
        if (save.small == null) {
            save.large.put(TaskPlan.Large.WHOLE, bytes);
        } else if (earlier.savedAs() instanceof Stored.Members members) {
            members.large().forEach((member, item) -> save.large.put(member, References.bytesOf(item)));
        }
        return save;
    }

    /** {@code ofSmall} is how the journal holds the small bytes, if there are any. */
    Stored recordWith(@Nullable Stored ofSmall) {
        Map<Integer, Stored.Reference> references = new TreeMap<>();
        large.forEach((member, bytes) -> references.put(member, References.referenceOf(bytes)));
        if (ofSmall == null) {
            return requireNonNull(references.get(TaskPlan.Large.WHOLE));
        }
        return references.isEmpty() ? ofSmall : new Stored.Members(ofSmall, references);
    }
}
