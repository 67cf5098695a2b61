package dev.offload.internal.runtime.simulation;

import dev.offload.internal.run.journal.Entry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares whom the journal blames for the loss of a rank with what that rank was really doing. */
final class BlameChecker {
    /** How the words of a failure by deaths begin. */
    static final String ENDED_RANKS = "ended";

    private static final Map<String, Branch> FENCES_BY_CAUSE = Map.of(
            "silent for longer than rank-timeout", Branch.FENCED_AS_SILENT,
            "its task timed out", Branch.FENCED_FOR_TIMEOUT,
            "a cancelled task did not stop", Branch.FENCED_AFTER_GRACE,
            "its node was set aside", Branch.FENCED_WITH_ITS_NODE,
            "replaced after an interrupt that no cancellation sent", Branch.FENCED_AFTER_LASTING_ERROR,
            "replaced, because tasks that fail there succeed elsewhere", Branch.FENCED_FOR_FAILING_ALONE);

    private final Set<Rank> chargedFor = new HashSet<>();
    private final Set<Long> killersOnceInDoubt = new HashSet<>();
    private final Host host;
    private final World world;

    BlameChecker(Host host) {
        this.host = host;
        world = host.world;
    }

    /** Comes before the ledger has the entry. */
    void onAppend(Entry entry) {
        if (entry instanceof Entry.Replayed replayed) {
            world.mark(replayed.charged() ? Branch.REPLAYED_CHARGED : Branch.REPLAYED_UNCHARGED);
            world.markIf(host.ledger.of(replayed.task()).script.isParent(), Branch.PARENT_REPLAYED);
            if (replayed.charged()) {
                onCharged(replayed.task(), false);
            }
        } else if (entry instanceof Entry.Failed failed
                && failed.failure().what().startsWith(ENDED_RANKS)) {
            world.mark(Branch.FAILED_BY_DEATHS);
            onCharged(failed.task(), true);
        } else if (entry instanceof Entry.RankLost lost) {
            Optional.ofNullable(FENCES_BY_CAUSE.get(lost.cause())).ifPresent(world::mark);
            Rank rank = host.cluster.rank(lost.rank());
            if (lost.cause().equals(Rank.CRASHED_BY_TASK) && rank.gang == null && !chargedFor.contains(rank)) {
                checkEscape(rank.stack.element());
            }
        }
    }

    private void onCharged(long task, boolean fails) {
        Ledger.Account account = host.ledger.of(task);
        Script script = account.script;
        if (fails && script.isGang() && host.poolChecker.startsKeptFailing()) {
            return;
        }
        world.check(
                fails == (account.deaths + 1 >= script.maxRankDeaths()) || (!fails && account.deathsInDoubt),
                fails ? "a task failed before its last death" : "a task outlived its last death",
                task);
        List<Rank> ranks = host.taskChecker.ranksOf(task);
        chargedFor.addAll(ranks);
        world.check(
                ranks.stream().anyMatch(rank -> rank.crashed || rank.wasSilent()),
                "a task was charged for the host's own kill",
                task,
                ranks);
        world.check(
                ranks.stream().anyMatch(rank -> mayHaveBeenRunning(script, rank)),
                "a task was charged that was not running",
                task,
                ranks);
    }

    /** Where the host cannot hear a rank to the end, a task runs until its verdict has got through. */
    private boolean mayHaveBeenRunning(Script script, Rank rank) {
        boolean heardToTheEnd = rank.exact && !rank.fenced;
        return (heardToTheEnd ? rank.stack : rank.begun).stream().anyMatch(each -> each.script.equals(script))
                || rank.mayHaveBeenReading()
                || (!heardToTheEnd && host.main.mayBeDeclined(script));
    }

    private void checkEscape(Attempt killer) {
        boolean inDoubt = !killer.rank.exact && killersOnceInDoubt.add(killer.task);
        world.markIf(inDoubt, Branch.KILLER_IN_DOUBT);
        if (!inDoubt && !killer.rank.fenced) {
            host.checkOnceJournalled(killer::isCancelled, "a killer was not charged", killer);
        }
    }
}
