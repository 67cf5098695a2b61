package dev.offload.internal.runtime.host;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.journal.Entry;
import dev.offload.internal.runtime.journal.Key;
import dev.offload.internal.runtime.journal.Stored;
import dev.offload.internal.runtime.protocol.TaskHeader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call of a task. The calling thread fills it in, and from then on its mutable fields belong to the host's loop. */
final class Call implements Command {
    /** The {@link #resultPosition} of a result that no earlier start has seen. */
    static final long COMPUTED_NOW = Long.MAX_VALUE;

    final long id;
    final Key key;
    final CalledMethod method;
    final CallName name;
    final CallOptions options;
    /** 1 for the first call of its method by this host. */
    final long ordinal;
    /** The outcome as the program sees it: only once it is in the journal. */
    final CompletableFuture<Outcome> published = new CompletableFuture<>();

    /** Dropped with the outcome, so that a finished task keeps neither its arguments nor its inputs alive. */
    @Nullable
    Arguments arguments;

    @Nullable
    Outcome outcome;

    @Nullable
    Payload save;

    @Nullable
    Stored savedAs;

    @Nullable
    GangInputs gangInputs;

    /** The task that called it, and which call of that task's current attempt it is; negative if none. */
    @Nullable
    Call parent;

    int numberInParent = -1;
    int depth;
    /** The tasks that it has called. */
    @Nullable
    Family family;

    long seed;

    /** The bits of its {@link TaskHeader} that come from the journal's needs. */
    int journalFlags;

    /** Where in the journal its result first stood. What was journalled before that was made from another. */
    volatile long resultPosition = COMPUTED_NOW;

    /** The digest of the result that an earlier start did not keep, and that this one should get again; or 0. */
    long unkeptDigest;

    /** Whether the journal has answered a call that was made from that result. Under the lock of {@link Staleness}. */
    boolean answeredDependant;

    /** Whether what the journal has of it no longer holds. */
    boolean stale;

    /** By path. Only a task that a task called keeps them, for its parent. */
    @Nullable
    Map<String, Entry.OfFile> files;

    TaskHistory history = TaskHistory.NONE;
    int lastAttempt;

    /** Its share of the limit on outstanding bytes; negative if it has none. */
    long admittedBytes = -1;

    /** The same for a task that a task called, or 0. */
    long nestedBytes;

    /** It finished in an earlier start without keeping its result, and runs again only if that is needed. */
    volatile boolean dormant;

    Call(long id, Key key, CalledMethod method, CallName name, CallOptions options, Arguments arguments) {
        this(id, key, method, name, options, arguments, method.calls.incrementAndGet());
    }

    private Call(
            long id,
            Key key,
            CalledMethod method,
            CallName name,
            CallOptions options,
            Arguments arguments,
            long ordinal) {
        this.id = id;
        this.key = key;
        this.method = method;
        this.name = name;
        this.options = options;
        this.arguments = arguments;
        this.ordinal = ordinal;
    }

    /** The same call again, for the versions that it writes. Nobody sees its result. */
    Call asRebuild(Arguments kept) {
        Call rebuild = new Call(-id, key, method, name, options, kept, ordinal);
        rebuild.seed = seed;
        rebuild.journalFlags = journalFlags & TaskHeader.FORMAT_ONE;
        rebuild.history = new TaskHistory(lastAttempt++, 0, 0);
        return rebuild;
    }

    void keepForParent(Entry.OfFile file) {
        files = files != null ? files : new LinkedHashMap<>();
        files.put(file.path(), file);
    }

    boolean isRebuild() {
        return id < 0;
    }

    Needs needs() {
        Arguments given = requireNonNull(arguments);
        boolean plain = options.devices() == 0
                && options.gang() == null
                && parent == null
                && given.residents().isEmpty();
        return plain
                ? Needs.NONE
                : new Needs(options.devices(), given.uses(), options.gang(), parent == null ? 0 : parent.id);
    }

    List<Call> awaited() {
        return requireNonNull(arguments).awaited();
    }

    Payload result() {
        return ((Outcome.Value) requireNonNull(outcome)).bytes();
    }

    void settle(Outcome outcome) {
        this.outcome = outcome;
        arguments = null;
        save = null;
        gangInputs = null;
    }

    FaultPoints.Subject asSubject(RankId rank) {
        return new FaultPoints.Subject(method.declared.name(), ordinal, lastAttempt, rank);
    }

    @Override
    public void runOn(Dispatcher dispatcher) {
        dispatcher.submit(this);
    }

    @Override
    public void abandon(Outcome.Stopped stopped) {
        published.complete(stopped);
    }
}
