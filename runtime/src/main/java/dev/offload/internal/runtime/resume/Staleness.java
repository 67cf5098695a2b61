package dev.offload.internal.runtime.resume;

import dev.offload.internal.run.files.FileState;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethod;
import dev.offload.internal.runtime.submission.EarlierResult;
import dev.offload.internal.runtime.submission.Refusal;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Decides whether what the journal has of a call, an outcome or a save, still holds. Safe for many threads. */
public final class Staleness {
    private final FileChanges files;
    private final Notices notices;
    private final long classPath;
    private final boolean keepResults;
    private final boolean restarted;
    private final Set<String> told = ConcurrentHashMap.newKeySet();

    /** {@code restarted} says that no user has had the run in hand since it stopped. */
    Staleness(FileChanges files, Basis basis, boolean keepResults, boolean restarted, Notices notices) {
        this.files = files;
        this.notices = notices;
        this.keepResults = keepResults;
        this.restarted = restarted;
        classPath = PastFiles.hash(basis.classPathDigest());
    }

    boolean isStale(CalledMethod method, CallName name, Arguments arguments, PastTask earlier) {
        if (earlier.outcome() == null && earlier.save() == null && earlier.unkeptDigest() == 0) {
            return false;
        }
        return hasOtherCode(method, earlier)
                || hasOtherFiles(name, earlier)
                || hasOtherInputs(arguments.awaited(), earlier);
    }

    /** For a result that was not kept, and has just been computed again. */
    public synchronized void onRecomputed(Call call, long digest) {
        EarlierResult earlier = call.earlierResult;
        boolean same = digest == earlier.unkeptDigest() || earlier.unkeptDigest() == PastTask.NO_DIGEST;
        if (!same && earlier.hasAnsweredDependant() && !keepResults) {
            throw new Refusal("task " + call.name + ", whose result was not kept, has now given another result than"
                    + " the one that its finished dependants were made from.");
        }
        earlier.onRecomputed(same);
    }

    private boolean hasOtherCode(CalledMethod called, PastTask earlier) {
        String method = called.declared.name();
        if (earlier.codeDigest() != 0 && earlier.codeDigest() != called.code.digest()) {
            tell(method, "the code of " + method + " has changed, so its tasks and their dependants run again.");
            return true;
        }
        if (earlier.outcome() instanceof Entry.Failed && earlier.classPath() != 0 && earlier.classPath() != classPath) {
            tell("failed " + method, "the code has changed, so the failed tasks of " + method + " run again.");
            return true;
        }
        return false;
    }

    private boolean hasOtherFiles(CallName task, PastTask earlier) {
        Set<String> outputs = earlier.files().isEmpty()
                ? Set.of()
                : earlier.files().stream()
                        .filter(Entry.Published.class::isInstance)
                        .map(Entry.OfFile::path)
                        .collect(Collectors.toSet());
        for (Entry.OfFile file : earlier.files()) {
            if (file instanceof Entry.Published output && !FileState.matches(Path.of(file.path()), output.digest())) {
                tell(
                        "output file",
                        "the output file " + file.path() + " is missing or has changed. Its task runs again, as does"
                                + " any other of which that is true.");
                return true;
            }
            if (file instanceof Entry.FileNamed named && !isAmong(outputs, named) && hasChanged(task, named)) {
                tell(
                        "named file",
                        "the file " + file.path() + " has changed since task " + task + " was given it. That task"
                                + " runs again, as does any other of which that is true.");
                return true;
            }
        }
        // Some of its records may be lost.
        return earlier.outcome() instanceof Entry.Completed completed && outputs.size() != completed.files();
    }

    /** Under another spelling, or inside an output folder. That output's own record is what counts. */
    private static boolean isAmong(Set<String> outputs, Entry.FileNamed named) {
        return !outputs.isEmpty() && PastFiles.withFoldersAbove(named.path()).anyMatch(outputs::contains);
    }

    private boolean hasChanged(CallName task, Entry.FileNamed file) {
        FileChanges.Verdict verdict = files.judge(file);
        if (verdict == FileChanges.Verdict.UNCLEAR && !keepResults && !restarted) {
            throw new Refusal("the file " + file.path() + " has changed since task " + task
                    + " was given it, and either the run or somebody else may have written it.");
        }
        return verdict == FileChanges.Verdict.CHANGED;
    }

    /** Looks through inputs that were not kept: they have not been computed again, and so prove nothing about theirs. */
    private boolean hasOtherInputs(List<Call> awaited, PastTask earlier) {
        if (awaited.isEmpty()) {
            return false;
        }
        boolean dormant = earlier.unkeptDigest() != 0;
        synchronized (this) {
            Set<EarlierResult> unkept = new HashSet<>();
            for (Deque<Call> open = new ArrayDeque<>(awaited); !open.isEmpty(); ) {
                Call call = open.pop();
                EarlierResult input = call.earlierResult;
                if (input.position() > earlier.position()) {
                    return true;
                }
                if (!dormant && input.unkeptDigest() != 0 && !input.hasAnsweredDependant() && unkept.add(input)) {
                    open.addAll(call.completion.isDone() ? List.of() : input.madeFrom());
                }
            }
            unkept.forEach(EarlierResult::onDependantAnswered);
            return false;
        }
    }

    private void tell(String topic, String text) {
        if (told.add(topic)) {
            notices.warn(text);
        }
    }
}
