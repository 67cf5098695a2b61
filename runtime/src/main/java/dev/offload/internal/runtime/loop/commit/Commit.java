package dev.offload.internal.runtime.loop.commit;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The records and the actions of one cycle of the loop. At its end the records are appended as one frame, and only then
 * do the actions run.
 *
 * <p>The loop is without its journal until that is open, and while the data thread writes a checkpoint. Records and
 * actions then wait here, and only the urgent actions run.
 */
public final class Commit implements Step {
    private final List<Runnable> actions = new ArrayList<>();
    private final List<Runnable> urgentActions = new ArrayList<>();
    private final List<Consumer<JournalWriter>> unwritten = new ArrayList<>();
    private @Nullable JournalWriter journal;

    @Override
    public void write(Entry entry) {
        if (journal != null) {
            journal.write(entry);
        } else {
            unwritten.add(later -> later.write(entry));
        }
    }

    /** Names the call's method, unless the journal's segment has done so. */
    public void nameMethodOf(Call call) {
        if (journal != null) {
            nameMethod(journal, call);
        } else {
            unwritten.add(later -> nameMethod(later, call));
        }
    }

    /** Frees a value that a committed record has superseded. Its blob is deleted in the background. */
    public void discard(Stored value) {
        requireNonNull(journal).discard(value);
    }

    @Override
    public void then(Runnable action) {
        actions.add(action);
    }

    /** For an action that rests on no record, and that the coordinator may have set a deadline for. */
    public void urgently(Runnable action) {
        (journal != null ? actions : urgentActions).add(action);
    }

    public void attach(JournalWriter attached) {
        journal = attached;
        unwritten.forEach(record -> record.accept(attached));
        unwritten.clear();
    }

    /** Comes straight after {@link #run}. */
    JournalWriter detach() {
        JournalWriter detached = requireNonNull(journal);
        journal = null;
        return detached;
    }

    void run() {
        runAll(urgentActions);
        if (journal != null) {
            journal.commit();
            runAll(actions);
        }
    }

    private static void runAll(List<Runnable> list) {
        if (!list.isEmpty()) {
            list.forEach(Runnable::run);
            list.clear();
        }
    }

    private static void nameMethod(JournalWriter journal, Call call) {
        CalledMethod method = call.method;
        journal.nameOnce(method.number, method.declared, call.ordinal - 1, method.code.digest());
    }
}
