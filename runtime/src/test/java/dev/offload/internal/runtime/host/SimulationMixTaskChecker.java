package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Compares what the journal says of tasks with what really happened to their attempts. */
final class SimulationMixTaskChecker {
    /** More than any script needs, with all the faults and resizes of a run. */
    private static final int MOST_ATTEMPTS = 60;

    private static final class History {
        /** For a gang, those of all members. */
        final List<SimulatedActivity> attempts = new ArrayList<>();

        final Set<Integer> wholeCheckpoints = new HashSet<>(Set.of(-1));
        int acknowledgedCheckpoint = -1;
        int lastCheckpoint = -1;

        SimulatedActivity last() {
            return attempts.get(attempts.size() - 1);
        }

        /** All the members of the last gang, or the last attempt alone. */
        Stream<SimulatedActivity> latest() {
            int size = last().script.isGang() ? last().plan.place().size() : 1;
            return attempts.stream().skip(attempts.size() - size);
        }
    }

    private final Map<Long, History> histories = new HashMap<>();
    private final Set<Call> watched = new HashSet<>();
    private final Set<Key> completed = new HashSet<>();
    private final Set<Long> rebuilt = new HashSet<>();
    private final SimulatedMixCluster cluster;
    private final SimulatedWorld world;
    private int openRebuilds;
    private boolean rebuildFailed;
    private boolean mayHaveLostAVersion;

    SimulationMixTaskChecker(SimulatedMixCluster cluster) {
        this.cluster = cluster;
        world = cluster.world;
    }

    boolean isRebuilding() {
        return openRebuilds > 0;
    }

    boolean hasRebuildFailed() {
        return rebuildFailed;
    }

    void onSend(SimulatedActivity attempt) {
        watch(attempt.call, attempt.script, cluster.host);
        History history = historyOf(attempt.call.id);
        check(attempt.dispatch.number() <= MOST_ATTEMPTS, "a task runs again and again", attempt);
        if (attempt.script.isGang() && attempt.plan.place().member() == 0) {
            onGangStart(attempt, history);
        }
        world.markIf(
                attempt.awaited.stream().anyMatch(input -> !input.completion.isDone()),
                SimulationMixBranch.QUEUED_BEHIND_ITS_WRITER);
        history.attempts.add(attempt);
    }

    void onCheckpoint(long task, int iteration) {
        historyOf(task).wholeCheckpoints.add(iteration);
        historyOf(task).lastCheckpoint = iteration;
    }

    void onSaveAcknowledged(SimulatedActivity attempt) {
        History history = historyOf(attempt.call.id);
        history.acknowledgedCheckpoint = history.lastCheckpoint;
    }

    void onAppend(Entry entry) {
        if (entry instanceof Entry.Called called) {
            check(
                    !completed.contains(called.key()) || rebuilt.contains(called.parent()),
                    "a finished child runs again",
                    entry);
        } else if (entry instanceof Entry.Completed done) {
            completed.add(done.key());
            world.markIf(done.task() < 0, SimulationMixBranch.REBUILT);
        } else if (entry instanceof Entry.Rebuilding rebuilding) {
            check(mayHaveLostAVersion, "a version is rebuilt, though nothing went wrong", entry);
            rebuilt.add(rebuilding.task());
            openRebuilds++;
        } else if (entry instanceof Entry.Failed failed && failed.task() < 0) {
            rebuildFailed = true;
            world.mark(SimulationMixBranch.REBUILD_FAILED);
        }
        boolean rebuildEnded = (entry instanceof Entry.Completed done && done.task() < 0)
                || (entry instanceof Entry.Failed failed && failed.task() < 0)
                || (entry instanceof Entry.Dropped dropped && dropped.task() < 0);
        openRebuilds -= rebuildEnded ? 1 : 0;
        world.markIf(entry instanceof Entry.ResidentStored, SimulationMixBranch.VERSION_STORED);
        mayHaveLostAVersion |= entry instanceof Entry.RankLost
                || entry instanceof Entry.Retried
                || entry instanceof Entry.Failed
                || entry instanceof Entry.Dropped;
        checkVerdict(entry);
    }

    private void checkVerdict(Entry entry) {
        if (entry instanceof Entry.Retried retried) {
            History history = historyOf(retried.task());
            check(
                    history.latest().anyMatch(each -> each.threwItsOwn || each.isOverdue()),
                    "a retry was used up for nothing",
                    entry);
            world.markIf(history.last().script.isGang(), SimulationMixBranch.GANG_RETRIED);
            world.markIf(history.last().script.isParent(), SimulationMixBranch.PARENT_RETRIED);
        } else if (entry instanceof Entry.Replayed replayed) {
            History history = historyOf(replayed.task());
            check(
                    !replayed.charged() || ranOnALostRank(history),
                    "a task was charged for a rank that it did not lose",
                    entry);
            world.markIf(
                    !history.attempts.isEmpty() && history.last().script.isParent(),
                    SimulationMixBranch.PARENT_REPLAYED);
        }
    }

    void watch(Call call, SimulatedScript script, SimulatedHost host) {
        if (watched.add(call)) {
            call.completion.whenDone(outcome -> host.checkAfterCommit(() -> onEnded(call, script)));
        }
    }

    private void onEnded(Call call, SimulatedScript script) {
        History history = historyOf(call.id);
        world.markIf(
                script.isGang()
                        && call.completion.outcome() instanceof Outcome.Cancelled
                        && !history.attempts.isEmpty(),
                SimulationMixBranch.GANG_CANCELLED);
        if (call.completion.outcome() instanceof Outcome.Failed failed && failed.task == call.id) {
            check(
                    isTrue(failed.failure.what(), script, history),
                    "a task failed for no reason",
                    failed.failure.what(),
                    script);
        }
    }

    private boolean isTrue(String what, SimulatedScript script, History history) {
        boolean lacksDevice = cluster.someNodeLacks(script.options().devices());
        if (what.startsWith("timed out")) {
            world.markIf(script.isGang(), SimulationMixBranch.GANG_TIMED_OUT);
            return history.latest().anyMatch(SimulatedActivity::isOverdue);
        } else if (what.startsWith("ended")) {
            return ranOnALostRank(history) || (script.isGang() && cluster.poolChecker.startsKeptFailing());
        } else if (what.startsWith("needs a gang")) {
            world.mark(SimulationMixBranch.GANG_TOO_LARGE);
            return lacksDevice
                    || cluster.poolChecker.mayHaveHadFewerThan(
                            script.options().gang().min());
        } else if (what.startsWith("needs a device")) {
            world.mark(SimulationMixBranch.NO_DEVICE);
            return lacksDevice;
        } else if (what.startsWith("needs a resident")) {
            return rebuildFailed;
        }
        return what.startsWith(SimulatedActivity.OWN_EXCEPTION)
                && history.latest().anyMatch(each -> each.threwItsOwn);
    }

    /** A rank that quit, or was killed for the host's own reasons, does not count. */
    private static boolean ranOnALostRank(History history) {
        return !history.attempts.isEmpty()
                && history.latest()
                        .anyMatch(
                                each -> each.rank.begun.contains(each) && (each.rank.crashed || each.rank.wasSilent()));
    }

    private void onGangStart(SimulatedActivity first, History history) {
        TaskPlan.Place place = first.plan.place();
        check(
                place.size() >= place.min() && place.size() <= place.max(),
                "a gang has a size that it cannot have",
                first);
        check(history.attempts.stream().noneMatch(earlier -> earlier.rank.isUp()), "two gangs have one task", first);
        check(
                history.wholeCheckpoints.contains(place.savedIteration()),
                "a gang starts from part of a checkpoint",
                first);
        check(place.savedIteration() >= history.acknowledgedCheckpoint, "a gang ignores its last checkpoint", first);
        if (place.savedIteration() >= 0) {
            int before = history.last().plan.place().size();
            world.mark(
                    place.size() == before
                            ? SimulationMixBranch.GANG_RESTORED
                            : place.size() > before ? SimulationMixBranch.GANG_GREW : SimulationMixBranch.GANG_SHRANK);
        }
    }

    private History historyOf(long task) {
        return histories.computeIfAbsent(task, first -> new History());
    }
}
