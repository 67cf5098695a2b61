package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.coordinator.Coordinator;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.data.StoredCopies;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Feeds the coordinator, and carries out its effects. This is where "journal, then act" is kept: an effect only writes
 * records and defers its action, and {@link #commit} runs the actions once the records are safe. It has no thread or
 * clock of its own.
 */
public final class EffectRunner {
    /** What the rest of the host hears. */
    public interface Listener {
        /** Comes just before the program can see the outcome. */
        void onEnded(Call call);

        /** Something was journalled that a later start need not compute. */
        void onProgress();
    }

    private static final long[] NO_INPUTS = {};

    private final Map<Long, Call> unpublished = new HashMap<>();
    private final List<Runnable> deferred = new ArrayList<>();
    /** What effects lead to, which has to wait until the coordinator has finished its event. */
    private final Queue<Runnable> followUps = new ArrayDeque<>();

    private final Coordinator coordinator;
    private final ResidentEffects residents;
    private final PoolEffects poolDesk;
    private final AttemptEffects attempts;
    private final StoredCopies snapshots;
    private final RankPort ranks;
    private final Listener listener;

    private final OutcomeEffects endings;

    private final Resumer resumer;
    private final FileRecords files;
    private final JournalWriter journal;
    private boolean followingUp;
    private boolean progressed;

    /** Spawns the ranks before it opens the journal, because both take a while. */
    public EffectRunner(
            PoolSpec pool,
            Supplier<JournalWriter> openJournal,
            RankPort ranks,
            Listener listener,
            Notices notices,
            FaultPoints faults,
            EffectContext parts) {
        this.ranks = ranks;
        this.listener = listener;

        snapshots = parts.shelf().snapshots;
        residents = new ResidentEffects(this, ranks, parts);
        poolDesk = new PoolEffects(this, ranks, notices);
        attempts = new AttemptEffects(this, ranks, parts);
        resumer = parts.resumer();
        endings = new OutcomeEffects(this, ranks, faults, resumer.staleness);
        Effect.Handlers handlers = new Effect.Handlers(attempts, endings, poolDesk, residents);
        coordinator = new Coordinator(pool, effect -> effect.accept(handlers));
        coordinator.start();
        runDeferred();
        journal = openJournal.get();
        files = new FileRecords(journal, resumer.fileChanges, resumer.outputFiles);

        snapshots.setJournal(journal);
    }

    public void on(Event event) {
        coordinator.on(event);
        followUp();
    }

    void inOneStep(Runnable events) {
        coordinator.inOneStep(events);
        followUp();
    }

    public ResidentEffects residents() {
        return residents;
    }

    /** For an effect that leads to an event. */
    void next(Runnable followUp) {
        followUps.add(followUp);
    }

    public PoolEffects pool() {
        return poolDesk;
    }

    AttemptEffects attempts() {
        return attempts;
    }

    FileRecords files() {
        return files;
    }

    JournalWriter journal() {
        return journal;
    }

    void journal(Entry entry) {
        journal.write(entry);
    }

    public long nanosBetweenTicks() {
        return coordinator.nanosBetweenTicks();
    }

    public void submit(Call call) {
        List<Call> awaited = call.awaited();
        if (awaited.isEmpty()) {
            enter(call, NO_INPUTS);
        } else if (awaited.stream().anyMatch(input -> input.dormant)) {
            withDormantInputs(call).forEach(each -> enterAfter(each.awaited(), each));
        } else {
            enterAfter(awaited, call);
        }
    }

    public void demand(Call call) {
        if (call.dormant) {
            submit(call);
        }
    }

    public void cancel(Call call, boolean interrupt) {
        if (call.dormant) {
            call.dormant = false;
            endings.end(call, new Outcome.Cancelled(call.name));
        } else {
            on(new Event.Cancelled(call.id, interrupt));
        }
    }

    public void note(long id, Key key, Payload value) {
        journal.write(new Entry.Noted(id, key, journal.store(value)));
    }

    public void checkpoint(long nextId, Payload state, Set<String> keptSnapshots) {
        journal.checkpoint(nextId, state, keptSnapshots);
        snapshots.keep(keptSnapshots);
        progressed = true;
    }

    public void finish() {
        journal.write(new Entry.Finished());
        afterCommit(snapshots::onFinished);
    }

    public void afterCommit(Runnable action) {
        deferred.add(action);
    }

    /** Lets the program see an outcome, once it is safe. */
    void publish(Call call, Outcome outcome) {
        afterCommit(() -> {
            listener.onEnded(call);
            unpublished.remove(call.id, call);
            call.published.complete(outcome);
        });
    }

    void onProgress() {
        progressed = true;
    }

    public void commit() {
        followUp();
        journal.commit();
        if (progressed) {
            progressed = false;
            listener.onProgress();
        }
        runDeferred();
    }

    public void abandonCalls(Outcome.Stopped stopped) {
        unpublished.values().forEach(call -> call.abandon(stopped));
    }

    public void closeJournal() {
        snapshots.close();
        journal.close();
    }

    /** A loop, not a recursion: each rebuild of a long chain asks for the one before it. */
    private void followUp() {
        if (!followingUp) {
            followingUp = true;
            while (!followUps.isEmpty()) {
                followUps.remove().run();
            }
            followingUp = false;
        }
    }

    private void runDeferred() {
        deferred.forEach(Runnable::run);
        deferred.clear();
    }

    /** An input always has a lower id than its dependant, so the order of ids is one in which they can be entered. */
    private static Collection<Call> withDormantInputs(Call call) {
        Map<Long, Call> byId = new TreeMap<>(Map.of(Math.abs(call.id), call));
        Deque<Call> unvisited = new ArrayDeque<>(List.of(call));
        while (!unvisited.isEmpty()) {
            for (Call input : unvisited.pop().awaited()) {
                if (input.dormant && byId.put(input.id, input) == null) {
                    unvisited.push(input);
                }
            }
        }
        return byId.values();
    }

    private void enterAfter(List<Call> awaited, Call call) {
        long[] inputs = new long[awaited.size()];
        for (int i = 0; i < inputs.length; i++) {
            Call input = awaited.get(i);
            if (input.outcome != null && !(input.outcome instanceof Outcome.Value)) {
                register(call);
                endings.drop(call, input.outcome);
                return;
            }
            inputs[i] = input.id;
        }
        enter(call, inputs);
    }

    private void enter(Call call, long[] inputs) {
        register(call);
        journal.writeInputs(call.id, inputs);
        on(new Event.Submitted(call.id, inputs, call.options.policy(), call.history, call.needs()));
    }

    private void register(Call call) {
        unpublished.put(call.id, call);
        if (call.dormant) {
            call.dormant = false;
        }
        journal.nameOnce(call.method.number, call.method.declared, call.ordinal - 1, call.method.code.digest());
        resumer.assumeWhatCodeNames(call.method);
        if (call.stale) {
            journal.write(new Entry.Voided(call.id));
        }
        journal.write(
                call.isRebuild()
                        ? new Entry.Rebuilding(-call.id)
                        : new Entry.Called(
                                call.id,
                                call.key,
                                call.method.number,
                                call.options.label(),
                                call.parent == null ? 0 : Math.abs(call.parent.id)));
    }

    Call callOf(long task) {
        return requireNonNull(unpublished.get(task));
    }
}
