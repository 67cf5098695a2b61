package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.run.journal.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Compares whom the journal blames for the loss of a rank with what that rank was really doing. */
final class SimulationBlameChecker {
    // How the words of a journalled failure begin.
    static final String ENDED_RANKS = "ended";
    static final String TIMED_OUT = "timed out";

    private static final String SILENT = "silent for longer than rank-timeout";
    private static final Map<String, SimulationBranch> FENCES_BY_CAUSE = Map.of(
            SILENT,
            SimulationBranch.FENCED_AS_SILENT,
            "its task timed out",
            SimulationBranch.FENCED_FOR_TIMEOUT,
            "a cancelled task did not stop",
            SimulationBranch.FENCED_AFTER_GRACE,
            "its node was set aside",
            SimulationBranch.FENCED_WITH_ITS_NODE,
            "replaced after an error",
            SimulationBranch.FENCED_AFTER_LASTING_ERROR,
            "replaced, because tasks that fail there succeed elsewhere",
            SimulationBranch.FENCED_FOR_FAILING_ALONE);

    // The verdicts on a rank's tasks come just before the record of its loss.
    private final List<Long> charged = new ArrayList<>();
    private final List<Long> timedOut = new ArrayList<>();

    private final Set<Long> killersOnceInDoubt = new HashSet<>();
    private final SimulatedWorld world;
    private final SimulationLedger ledger;
    private final SimulatedCluster cluster;

    SimulationBlameChecker(SimulatedWorld world, SimulationLedger ledger, SimulatedCluster cluster) {
        this.world = world;
        this.ledger = ledger;
        this.cluster = cluster;
    }

    void onAppend(Entry entry) {
        if (entry instanceof Entry.Replayed replayed && replayed.charged()) {
            charged.add(replayed.task());
        } else if (entry instanceof Entry.Failed failed
                && failed.failure().what().startsWith(ENDED_RANKS)) {
            charged.add(failed.task());
        } else if (entry instanceof Entry.Failed failed
                && failed.failure().what().startsWith(TIMED_OUT)) {
            timedOut.add(failed.task());
        } else if (entry instanceof Entry.RankLost lost) {
            onLoss(cluster.rank(lost.rank()), lost.cause());
        }
    }

    private void onLoss(SimulatedRank rank, String cause) {
        boolean fenced = FENCES_BY_CAUSE.containsKey(cause);
        if (fenced) {
            world.mark(FENCES_BY_CAUSE.get(cause));
        }
        for (long task : charged) {
            check(!fenced || cause.equals(SILENT), "a task was charged for the host's own kill", task, rank, cause);
            check(wasRunning(task, rank, fenced), "a task was charged that was not running", task, rank);
        }
        for (long task : timedOut) {
            check(wasOverdue(task, rank), "a task timed out that was in time", task, rank);
        }
        if (cause.equals(SimulatedRank.CRASHED_BY_TASK) && charged.isEmpty()) {
            checkEscape(rank.running.dispatch.task(), rank);
        }
        charged.clear();
        timedOut.clear();
    }

    /** Where the host cannot hear a rank to the end, an attempt runs until its verdict has got through. */
    private static boolean wasRunning(long task, SimulatedRank rank, boolean fenced) {
        boolean heardToTheEnd = rank.exact && !fenced;
        SimulatedAttempt last =
                heardToTheEnd || rank.begun.isEmpty() ? rank.running : rank.begun.get(rank.begun.size() - 1);
        return last != null && last.dispatch.task() == task;
    }

    private boolean wasOverdue(long task, SimulatedRank rank) {
        return rank.begun.stream()
                .anyMatch(attempt -> attempt.dispatch.task() == task && attempt.isOverdue(world.nowNanos()));
    }

    private void checkEscape(long killer, SimulatedRank rank) {
        if (!ledger.of(killer).dropped) {
            check(!rank.exact, "a killer was not charged, though there was no doubt", killer, rank);
            check(killersOnceInDoubt.add(killer), "a killer was left in doubt twice", killer, rank);
            world.mark(SimulationBranch.KILLER_IN_DOUBT);
        }
    }
}
