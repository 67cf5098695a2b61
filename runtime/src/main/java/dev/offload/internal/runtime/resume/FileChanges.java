package dev.offload.internal.runtime.resume;

import static dev.offload.internal.runtime.resume.PastFiles.hash;

import dev.offload.internal.run.files.FileState;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Entry.FileNamed.Use;
import dev.offload.internal.run.journal.Premise;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.protocol.NamedFile;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.store.index.LongTable;
import java.nio.file.Path;

/**
 * Tells whether a file that a finished task was given has changed under it. The disk alone cannot say: a run may write one
 * file again and again, and a reader that ran again would then read a later state than it should. Safe for many threads.
 */
public final class FileChanges {
    enum Verdict {
        UNCHANGED,
        CHANGED,
        /** Either the run changed it after the task, or the user did. */
        UNCLEAR
    }

    private final PastFiles past;
    private final Basis basis;

    /** For each file, the stamp that its latest writer left, of the tasks that this start has answered or run. */
    private final LongTable writtenStamps;

    FileChanges(PastFiles past, Basis basis, Path scratch) {
        this.past = past;
        this.basis = basis;
        writtenStamps = new LongTable(scratch);
    }

    public Entry.FileNamed recordOf(Call call, NamedFile file) {
        boolean made = isNew(file.state()) || past.changedDuringRun(file.path());
        Use use = file.wasWritten() ? Use.WRITTEN : made && file.state().exists() ? Use.MADE : Use.INPUT;
        return new Entry.FileNamed(call.id, call.key, file.path(), file.state().stamp(), file.digest(), use);
    }

    /** For each file that is journalled, and each of a task that the journal answers. */
    public void onUsed(Entry.OfFile file) {
        Premise premise = new Premise(Premise.Kind.FILE, file.path());
        if (file instanceof Entry.FileNamed named && named.use() == Use.INPUT) {
            if (basis.expectsCheckpoints() && !wasAbsent(named)) {
                basis.assume(premise, named.digest());
            }
            return;
        }
        if (basis.assumes(premise) && !(file instanceof Entry.FileNamed named && named.use() == Use.MADE)) {
            basis.withdraw(premise);
        }
        if (file instanceof Entry.FileNamed named && named.use() == Use.WRITTEN) {
            synchronized (this) {
                writtenStamps.put(hash(file.path()), hash(named.stamp()));
            }
        }
    }

    Verdict judge(Entry.FileNamed file) {
        String path = file.path();
        boolean yetToBeWritten = wasAbsent(file) && past.changedDuringRun(path);
        if (file.use() == Use.WRITTEN || yetToBeWritten || FileState.matches(Path.of(path), file.digest())) {
            return Verdict.UNCHANGED;
        }
        FileState now = FileState.ofKind(Path.of(path), file.digest());
        if (isNew(now) || !past.changedDuringRun(path)) {
            return Verdict.CHANGED;
        }
        if (file.use() == Use.INPUT) {
            return past.wasOutputOrInOne(path) ? Verdict.UNCHANGED : Verdict.UNCLEAR;
        }
        if (now.exists() && (past.wasOutputOrInOne(path) || hasOtherWriterNow(file))) {
            return Verdict.CHANGED;
        }
        boolean byTheRun = !now.exists() || past.wasWritten(path) || past.isLastStamp(path, now.stamp());
        return byTheRun ? Verdict.UNCHANGED : Verdict.UNCLEAR;
    }

    synchronized void forgetWriters() {
        writtenStamps.close();
    }

    private synchronized boolean hasOtherWriterNow(Entry.FileNamed file) {
        long stamp = writtenStamps.get(hash(file.path()));
        return stamp != 0 && stamp != hash(file.stamp());
    }

    private boolean isNew(FileState state) {
        return state.modified().isAfter(basis.started());
    }

    private static boolean wasAbsent(Entry.FileNamed file) {
        return file.stamp().equals(FileState.ABSENT.stamp());
    }
}
