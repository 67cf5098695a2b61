package dev.offload.internal.runtime.submission;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.command.Command;
import dev.offload.internal.runtime.data.GangInputs;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.loop.effects.ChildCalls;
import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.runtime.protocol.TaskHeader;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call of a task. The calling thread fills it in, and from then on its mutable fields belong to the host's loop. */
public final class Call implements Command {
    /** The {@link #resultPosition} of a result that no earlier start has seen. */
    public static final long COMPUTED_NOW = Long.MAX_VALUE;

    public final long id;
    public final Key key;
    public final CalledMethod method;
    public final CallName name;
    public final CallOptions options;
    /** 1 for the first call of its method by this host. */
    public final long ordinal;
    /** The outcome as the program sees it: only once it is in the journal. */
    public final CompletableFuture<Outcome> published = new CompletableFuture<>();

    /** Dropped with the outcome, so that a finished task keeps neither its arguments nor its inputs alive. */
    @Nullable
    public Arguments arguments;

    @Nullable
    public Outcome outcome;

    @Nullable
    public Payload save;

    @Nullable
    public Stored savedAs;

    @Nullable
    public GangInputs gangInputs;

    /** The task that called it, and which call of that task's current attempt it is; negative if none. */
    @Nullable
    public Call parent;

    public int numberInParent = -1;
    public int depth;
    /** The tasks that it has called. */
    @Nullable
    public ChildCalls family;

    public long seed;

    /** The bits of its {@link TaskHeader} that come from the journal's needs. */
    public int journalFlags;

    /** Where in the journal its result first stood. What was journalled before that was made from another. */
    public volatile long resultPosition = COMPUTED_NOW;

    /** The digest of the result that an earlier start did not keep, and that this one should get again; or 0. */
    public long unkeptDigest;

    /** Whether the journal has answered a call that was made from that result. Under the lock of {@code Staleness}. */
    public boolean answeredDependant;

    /** Whether what the journal has of it no longer holds. */
    public boolean stale;

    /** By path. Only a task that a task called keeps them, for its parent. */
    @Nullable
    public Map<String, Entry.OfFile> files;

    public TaskHistory history = TaskHistory.NONE;
    public int lastAttempt;

    /** Its share of the limit on outstanding bytes; negative if it has none. */
    public long admittedBytes = -1;

    /** The same for a task that a task called, or 0. */
    public long nestedBytes;

    /** It finished in an earlier start without keeping its result, and runs again only if that is needed. */
    public volatile boolean dormant;

    public Call(long id, Key key, CalledMethod method, CallName name, CallOptions options, Arguments arguments) {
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
    public Call asRebuild(Arguments kept) {
        Call rebuild = new Call(-id, key, method, name, options, kept, ordinal);
        rebuild.seed = seed;
        rebuild.journalFlags = journalFlags & TaskHeader.FORMAT_ONE;
        rebuild.history = new TaskHistory(lastAttempt++, 0, 0);
        return rebuild;
    }

    public void keepForParent(Entry.OfFile file) {
        files = files != null ? files : new LinkedHashMap<>();
        files.put(file.path(), file);
    }

    public boolean isRebuild() {
        return id < 0;
    }

    public Needs needs() {
        Arguments given = requireNonNull(arguments);
        boolean plain = options.devices() == 0
                && options.gang() == null
                && parent == null
                && given.residents().isEmpty();
        return plain
                ? Needs.NONE
                : new Needs(options.devices(), given.uses(), options.gang(), parent == null ? 0 : parent.id);
    }

    public List<Call> awaited() {
        return requireNonNull(arguments).awaited();
    }

    public Payload result() {
        return ((Outcome.Value) requireNonNull(outcome)).bytes();
    }

    public void settle(Outcome outcome) {
        this.outcome = outcome;
        arguments = null;
        save = null;
        gangInputs = null;
    }

    public FaultPoints.Subject asSubject(RankId rank) {
        return new FaultPoints.Subject(method.declared.name(), ordinal, lastAttempt, rank);
    }

    @Override
    public void runOn(EffectRunner dispatcher) {
        dispatcher.submit(this);
    }

    @Override
    public void abandon(Outcome.Stopped stopped) {
        published.complete(stopped);
    }
}
