package dev.offload.internal.cli.inspect.model;

import dev.offload.internal.runtime.folder.RunTree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one host's journal tells, from its last checkpoint on. Times are nanoseconds since 1970. */
public final class HostRecord {
    /** One start of the host, up to its last record. */
    public record Stint(long fromNanos, long toNanos) {}

    public final RunTree.Part part;
    public final boolean live;
    public final List<RankLife> ranks = new ArrayList<>();
    public final TaskTable tasks = new TaskTable();
    public final AttemptTable attempts = new AttemptTable(ranks);
    public final StoredValues values = new StoredValues();
    public final List<RunEvent> events = new ArrayList<>();
    public final List<Stint> stints = new ArrayList<>();
    public final List<String> damage = new ArrayList<>();
    public boolean finished;
    /** Whether a checkpoint of {@code main} has freed the earlier records. */
    public boolean cut;

    public long frames;
    public long replays;
    public long retries;
    public long rebuilds;

    HostRecord(RunTree.Part part, boolean live) {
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
    public Collection<RankLife> lastRanks() {
        Map<Integer, RankLife> byNumber = new TreeMap<>();
        long since = stints.isEmpty() ? 0 : stints.get(stints.size() - 1).fromNanos();
        ranks.stream()
                .filter(rank -> rank.fromNanos >= since)
                .filter(rank -> rank.fate == RankLife.Fate.LIVE || rank.fate == RankLife.Fate.ENDED)
                .forEach(rank -> byNumber.putIfAbsent(rank.id.number(), rank));
        return byNumber.values();
    }

    /** Puts the host's name before a text, if the run has several. */
    public String qualify(String text) {
        return part.name().isEmpty() ? text : part.name() + ": " + text;
    }
}
