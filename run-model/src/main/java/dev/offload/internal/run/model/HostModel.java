package dev.offload.internal.run.model;

import dev.offload.internal.run.folder.RunTree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one host's journal tells, from its last checkpoint on. Times are nanoseconds since 1970. */
public final class HostModel {
    /** One start of the host, up to its last record. */
    public record Uptime(long fromNanos, long toNanos) {}

    public final RunTree.Part part;
    public final boolean live;
    public final List<RankIncarnation> ranks = new ArrayList<>();
    public final TaskTable tasks = new TaskTable();
    public final AttemptTable attempts = new AttemptTable(ranks);
    public final StoredValues values = new StoredValues();
    public final List<RunEvent> events = new ArrayList<>();
    public final List<Uptime> uptimes = new ArrayList<>();
    public final List<String> damage = new ArrayList<>();
    public boolean finished;
    /** Whether a checkpoint of {@code main} has freed the earlier records. */
    public boolean sinceCheckpoint;

    public long frames;
    public long replays;
    public long retries;
    public long rebuilds;

    HostModel(RunTree.Part part, boolean live) {
        this.part = part;
        this.live = live;
    }

    /** Oldest first. */
    public List<AttemptRow> attemptsOf(long task) {
        List<AttemptRow> rows = new ArrayList<>();
        for (int row = tasks.lastAttempt.getInt(task); row != 0; row = attempts.previous.getInt(row)) {
            rows.add(attempts.get(row));
        }
        Collections.reverse(rows);
        return rows;
    }

    /** The ranks that it has, or had at its end, by number. Members of gangs are not counted twice. */
    public Collection<RankIncarnation> lastRanks() {
        Map<Integer, RankIncarnation> byNumber = new TreeMap<>();
        long since = uptimes.isEmpty() ? 0 : uptimes.get(uptimes.size() - 1).fromNanos();
        ranks.stream()
                .filter(rank -> rank.fromNanos >= since)
                .filter(rank -> rank.state == RankIncarnation.State.LIVE || rank.state == RankIncarnation.State.ENDED)
                .forEach(rank -> byNumber.putIfAbsent(rank.id.number(), rank));
        return byNumber.values();
    }

    /** Puts the host's name before a text, if the run has several. */
    public String qualify(String text) {
        return part.name().isEmpty() ? text : part.name() + ": " + text;
    }
}
