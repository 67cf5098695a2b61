package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds the promises about calls, saves and outcomes, for one start of the host. */
final class SimulationTaskChecker {
    private final Map<Long, SimulatedCall> calls = new HashMap<>();
    private final List<SimulatedCall> unpublished = new ArrayList<>();
    private final Set<Long> demanded = new HashSet<>();
    private final Set<Long> ended = new HashSet<>();
    private final SimulatedWorld world;
    private final SimulationLedger ledger;

    SimulationTaskChecker(SimulatedWorld world, SimulationLedger ledger) {
        this.world = world;
        this.ledger = ledger;
    }

    SimulatedCall callOf(long task) {
        return calls.get(task);
    }

    List<SimulatedCall> unfinished() {
        return unpublished.stream()
                .filter(made -> !made.call.completion.isDormant() || demanded.contains(made.call.id))
                .toList();
    }

    void onCall(SimulatedCall made) {
        List<SimulationLedger.Account> identical = ledger.withKey(made.call.key);
        SimulationLedger.Account earlier = identical.stream()
                .filter(account -> !calls.containsKey(account.task))
                .findFirst()
                .orElse(null);
        check(calls.put(made.call.id, made) == null, "two calls share an id", made);
        if (earlier == null) {
            check(ledger.of(made.call.id) == null, "a new call took another call's id", made);
        } else {
            world.markIf(earlier.task != identical.get(0).task, SimulationBranch.RESUMED_IDENTICAL_CALLS);
            checkAdoption(made, earlier);
        }
        unpublished.add(made);
        checkPublished();
    }

    void onDemand(SimulatedCall made) {
        demanded.add(made.call.id);
    }

    void onSend(SimulatedAttempt attempt) {
        SimulationLedger.Account account = ledger.of(attempt.dispatch.task());
        check(account != null, "a task was sent before it was journalled", attempt.dispatch);
        int from = attempt.progress.stepsDone();
        check(account.dropped || from == account.saves, "an attempt ignores the last save", attempt.dispatch, from);
        world.markIf(from > 0, SimulationBranch.REPLAYED_FROM_SAVE);
    }

    void onSaveAcknowledged(SimulatedAttempt attempt) {
        SimulationLedger.Account account = ledger.of(attempt.dispatch.task());
        check(
                account.outcome != null || account.saves == attempt.progress.stepsDone(),
                "a save was acknowledged before it was journalled",
                attempt.dispatch);
    }

    void onEnded(Call call) {
        check(ended.add(call.id), "a task ended twice", callOf(call.id));
    }

    /** Comes before the ledger has the entry. */
    void onAppend(Entry entry) {
        checkPublished();
        if (entry instanceof Entry.Called called && ledger.of(called.task()) != null) {
            SimulationLedger.Account account = ledger.of(called.task());
            check(account.outcome == null || account.hasUnkeptResult(), "a journalled outcome is run again", entry);
            world.markIf(account.hasUnkeptResult(), SimulationBranch.UNKEPT_RESULT_RECOMPUTED);
        } else if (entry instanceof Entry.Dispatched dispatched) {
            checkOpen(dispatched.task(), entry);
        } else if (entry instanceof Entry.Completed completed) {
            checkOpen(completed.task(), entry);
        } else if (entry instanceof Entry.Failed failed) {
            checkOpen(failed.task(), entry);
            checkFailure(callOf(failed.task()), failed.failure().what());
        } else if (entry instanceof Entry.Retried retried) {
            SimulatedCall made = callOf(retried.task());
            check(hasRetryLeft(made), "a task was retried too often", made);
            world.mark(SimulationBranch.RETRIED);
        } else if (entry instanceof Entry.Replayed replayed) {
            SimulatedCall made = callOf(replayed.task());
            check(!replayed.charged() || hasDeathToSpare(made), "a task outlived its last death", made);
            world.mark(replayed.charged() ? SimulationBranch.REPLAYED_CHARGED : SimulationBranch.REPLAYED_UNCHARGED);
        }
    }

    void checkPublished() {
        unpublished.removeIf(made -> {
            Outcome outcome = made.call.completion.outcome();
            if (outcome != null) {
                checkOutcome(made, outcome);
            }
            return outcome != null;
        });
    }

    private void checkAdoption(SimulatedCall made, SimulationLedger.Account earlier) {
        check(made.call.id == earlier.task, "a call did not adopt the oldest id with its key", made, earlier.task);
        if (earlier.hasUnkeptResult()) {
            check(made.call.completion.isDormant(), "an unkept result is computed again before it is needed", made);
        } else if (earlier.outcome != null) {
            check(made.call.completion.isDone(), "a journalled outcome is run again", made);
            world.mark(
                    earlier.outcome instanceof Entry.Completed
                            ? SimulationBranch.RESUMED_WITH_RESULT
                            : SimulationBranch.RESUMED_WITH_FAILURE);
        }
        world.markIf(earlier.saves > 0, SimulationBranch.RESUMED_WITH_SAVE);
        world.markIf(earlier.deaths > 0, SimulationBranch.RESUMED_WITH_DEATHS);
        world.markIf(earlier.retries > 0, SimulationBranch.RESUMED_WITH_RETRIES);
    }

    private void checkOpen(long task, Entry entry) {
        check(ledger.of(task).outcome == null && !ledger.of(task).dropped, "a task went on after its end", entry);
    }

    /** Whether the deaths and the timeout were real is the business of {@link SimulationBlameChecker}. */
    private void checkFailure(SimulatedCall made, String what) {
        if (what.startsWith(SimulationBlameChecker.ENDED_RANKS)) {
            check(!hasDeathToSpare(made), "a task failed before its last death", made);
            world.mark(SimulationBranch.FAILED_BY_DEATHS);
            return;
        }
        check(!hasRetryLeft(made), "a task failed with a retry left", made, what);
        if (what.startsWith(SimulationBlameChecker.TIMED_OUT)) {
            world.mark(SimulationBranch.FAILED_BY_TIMEOUT);
        } else {
            check(made.task.alwaysThrows(), "a task failed that its retries should have saved", made, what);
            world.mark(SimulationBranch.FAILED_BY_EXCEPTION);
        }
    }

    private void checkOutcome(SimulatedCall made, Outcome outcome) {
        SimulationLedger.Account account = ledger.of(made.call.id);
        Entry journalled = account == null ? null : account.outcome;
        if (outcome instanceof Outcome.Value value) {
            check(journalled instanceof Entry.Completed, "a result was published before it was journalled", made);
            check(
                    SimulatedTask.Progress.unpack(value.bytes()).equals(made.resultWithoutFaults),
                    "a result is not that of a run without faults",
                    made);
        } else if (made.inherits(outcome)) {
            world.mark(SimulationBranch.FAILED_BY_INPUT);
        } else if (outcome instanceof Outcome.Failed) {
            check(journalled instanceof Entry.Failed, "a failure was published before it was journalled", made);
        } else {
            check(outcome instanceof Outcome.Cancelled && made.cancelled, "a task ended for no reason", made, outcome);
            world.mark(SimulationBranch.CANCELLED);
        }
    }

    private boolean hasRetryLeft(SimulatedCall made) {
        return ledger.of(made.call.id).retries < made.task.policy().retries();
    }

    private boolean hasDeathToSpare(SimulatedCall made) {
        return ledger.of(made.call.id).deaths + 1 < made.task.policy().maxRankDeaths();
    }
}
