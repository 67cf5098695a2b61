package dev.offload.internal.run.model;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Follows the starts of a host, and the comings and goings of its ranks. */
final class PoolTracker {
    private final HostModel host;
    private final AttemptTracker attempts;
    /** Each start of the host numbers its ranks afresh. */
    private final Map<RankId, RankIncarnation> present = new HashMap<>();

    private boolean started;
    private long startedNanos;
    private long nanos;

    PoolTracker(HostModel host, AttemptTracker attempts) {
        this.host = host;
        this.attempts = attempts;
    }

    void on(Entry entry, long frameNanos) {
        boolean newHost = entry instanceof Entry.Opened opened && opened.byNewHost();
        if (newHost) {
            endStint(false, nanos);
        }
        nanos = frameNanos;
        if (!started) {
            started = true;
            startedNanos = nanos;
        }
        if (newHost) {
            boolean first = host.uptimes.isEmpty();
            note(
                    first ? RunEvent.Kind.START : RunEvent.Kind.RESTART,
                    first ? "the host started" : "the host started again");
        } else if (entry instanceof Entry.Checkpointed) {
            note(RunEvent.Kind.CHECKPOINT, "main took a checkpoint, which freed all earlier records");
        } else if (entry instanceof Entry.Finished) {
            note(RunEvent.Kind.FINISH, "the run finished");
        } else if (entry instanceof Entry.Resized resized) {
            note(
                    RunEvent.Kind.RESIZE,
                    "resized to "
                            + String.format(
                                    Locale.ROOT, "%,d %s", resized.ranks(), resized.ranks() == 1 ? "rank" : "ranks"));
        } else if (entry instanceof Entry.RankJoined joined) {
            incarnationOf(joined.rank()).node = joined.node();
        } else if (entry instanceof Entry.RankLeft left) {
            remove(left.rank(), left.node(), RankIncarnation.State.LEFT);
        } else if (entry instanceof Entry.RankLost lost) {
            RankIncarnation rank = remove(lost.rank(), lost.node(), RankIncarnation.State.LOST);
            rank.cause = lost.cause();
            String text = "lost " + rank.place() + " (" + lost.cause() + ")";
            host.events.add(new RunEvent(RunEvent.Kind.LOSS, nanos, rank.id.number(), RunEvent.NO_RANK, text));
        } else if (entry instanceof Entry.Migrating move) {
            int from = move.from().number();
            int to = move.to().number();
            String text = "residents migrate from rank " + from + " to rank " + to;
            host.events.add(new RunEvent(RunEvent.Kind.MIGRATION, nanos, from, to, text));
        }
    }

    /** A rank that joined before the last checkpoint is first heard of when it is used. */
    RankIncarnation incarnationOf(RankId id) {
        return present.computeIfAbsent(id, same -> {
            RankIncarnation rank = new RankIncarnation(host.ranks.size(), id, nanos);
            host.ranks.add(rank);
            return rank;
        });
    }

    void endStint(boolean live, long endNanos) {
        if (!started) {
            return;
        }
        for (RankIncarnation rank : present.values()) {
            attempts.cutOff(rank, live, endNanos);
            rank.toNanos = endNanos;
            rank.state = live ? RankIncarnation.State.LIVE : RankIncarnation.State.ENDED;
        }
        present.clear();
        host.uptimes.add(new HostModel.Uptime(startedNanos, endNanos));
        started = false;
    }

    private RankIncarnation remove(RankId id, String node, RankIncarnation.State fate) {
        RankIncarnation rank = incarnationOf(id);
        present.remove(id);
        rank.node = node;
        rank.state = fate;
        rank.toNanos = nanos;
        attempts.onRankGone(rank, nanos);
        return rank;
    }

    private void note(RunEvent.Kind kind, String text) {
        host.events.add(new RunEvent(kind, nanos, RunEvent.NO_RANK, RunEvent.NO_RANK, text));
    }
}
