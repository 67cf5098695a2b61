package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Queues the next writer of a resident on the rank where the one before it still runs, so that a loop of short tasks
 * does not wait for the host between them. If that leader fails, the rank lacks the version, and declines the follower.
 */
final class Followers {
    /** After a longer task the wait for the host does not matter, and a checkpoint that fell due meanwhile would. */
    static final long LONGEST_LEADER_NANOS = 100_000_000;

    private final TaskGraph graph;
    private final Placement placement;
    private final Versions versions;
    private final Checkpoints checkpoints;

    Followers(TaskGraph graph, Placement placement, Residents residents) {
        this.graph = graph;
        this.placement = placement;
        versions = residents.versions;
        checkpoints = residents.checkpoints;
    }

    /** Only when no other task waits for a rank: a chain of followers would never leave it free. */
    void offer(TaskNode task) {
        Attempt leader = task.settled || task.attempt != null ? null : leaderOf(task);
        if (leader != null && mayLead(leader) && mayFollow(task, leader)) {
            placement.dispatch(task, leader.rank, this::grant);
        }
    }

    private @Nullable Attempt leaderOf(TaskNode task) {
        for (Use use : task.needs.uses()) {
            Version from = use.reads() && use.writes() ? versions.get(use.from()) : null;
            if (from != null && !from.written && from.lineage != null) {
                TaskNode writer = graph.find(from.lineage.task);
                return writer == null ? null : writer.attempt;
            }
        }
        return null;
    }

    private boolean mayLead(Attempt leader) {
        Rank rank = leader.rank;
        return rank.held.size() == 1
                && rank.hasRoom()
                && placement.suits(rank, leader.task)
                && rank.lastElapsedNanos < LONGEST_LEADER_NANOS
                && leader.task.missingInputs == 0
                && leader.task.policy.timeoutNanos() == 0;
    }

    private boolean mayFollow(TaskNode task, Attempt leader) {
        if (task.isRebuild() || task.suspect || task.needs.devices() != leader.task.needs.devices()) {
            return false;
        }
        int fromLeader = 0;
        for (Use use : task.needs.uses()) {
            Version from = versions.find(use.from());
            if (from == null || use.mapped() || (use.writes() && from.readers > 0)) {
                return false;
            }
            if (!from.written && from.lineage != null && from.lineage.task == leader.task.id) {
                fromLeader++;
                if (use.writes() && !mayConsume(from, leader.rank)) {
                    return false;
                }
            } else if (use.writes() || !from.written || !from.isOn(leader.rank)) {
                return false;
            }
        }
        // Any further input is another task, or the leader's result, which has to come through the host.
        return fromLeader == task.missingInputs;
    }

    private boolean mayConsume(Version version, Rank rank) {
        return version.users == 1
                && version.consumedOn == null
                && !checkpoints.willBeDue(version, rank.lastElapsedNanos);
    }

    private Grant grant(Attempt attempt) {
        List<Grant.Source> sources = new ArrayList<>();
        for (Use use : attempt.task.needs.uses()) {
            if (use.reads() && use.writes()) {
                attempt.consume(versions.get(use.from()));
            }
            sources.add(
                    !use.reads() ? Grant.Source.NONE : use.writes() ? Grant.Source.RANK_IN_PLACE : Grant.Source.RANK);
        }
        return new Grant(attempt.rank.slot, sources, null);
    }
}
