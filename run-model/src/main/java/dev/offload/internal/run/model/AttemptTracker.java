package dev.offload.internal.run.model;

import dev.offload.internal.run.journal.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out when attempts ran. The journal says when each was sent and when the host heard of its end, and how long one
 * that is done took. The rest follows from a rank taking its attempts in order, and one at a time.
 */
final class AttemptTracker {
    private final TaskTable tasks;
    private final AttemptTable attempts;

    AttemptTracker(TaskTable tasks, AttemptTable attempts) {
        this.tasks = tasks;
        this.attempts = attempts;
    }

    /** A gang's members are sent in one go, whereas a task that changes ranks has to be given back in between. */
    void onSent(Entry.Dispatched sent, RankIncarnation rank, boolean inOneGoWithLast, long nanos) {
        long id = Math.abs(sent.task());
        int last = tasks.lastAttempt.getInt(id);
        boolean isMember = inOneGoWithLast && last != 0 && last == attempts.size();
        if (!isMember && last != 0) {
            boolean hadBegun = sent.number() != attempts.numbers.get(last) || attempts.gangSizeOf(last) > 1;
            endLatest(id, hadBegun ? Ending.STOPPED : Ending.WITHDRAWN, nanos);
            markIfResized(id);
        }
        int member = isMember ? attempts.members.getInt(last) + 1 : 0;
        int row = attempts.add(sent.task(), last, rank, sent.number(), member, nanos, sent.bytes());
        tasks.lastAttempt.set(id, row);
        rank.held.add(row);
    }

    /** A task that calls another has begun, and its rank may now end others before it. */
    void onCalledBy(long parent) {
        int row = tasks.lastAttempt.getInt(parent);
        if (row != 0 && attempts.endingOf(row) == Ending.QUEUED) {
            begin(row);
        }
    }

    void onSaved(long id, long nanos) {
        for (int row : latestOf(id)) {
            attempts.savedNanos.set(row, nanos);
        }
    }

    void onDone(long id, long elapsedNanos, long nanos) {
        for (int row : latestOf(id)) {
            if (settle(row, Ending.DONE, nanos)) {
                attempts.startNanos.set(row, attempts.endNanos.get(row) - elapsedNanos);
            }
        }
    }

    void onOutcome(long id, Ending ending, long nanos) {
        for (int row : latestOf(id)) {
            settle(row, ending, nanos);
        }
    }

    void onDropped(long id, long nanos) {
        for (int row : latestOf(id)) {
            if (isOpen(row)) {
                end(row, begunIn(attempts.rankOf(row)).contains(row) ? Ending.STOPPED : Ending.WITHDRAWN, nanos);
            }
        }
    }

    /** What had begun on a lost rank has had its verdict by now, except in a gang. */
    void onRankGone(RankIncarnation rank, long nanos) {
        for (int row : List.copyOf(rank.held)) {
            boolean hadBegun = attempts.gangSizeOf(row) > 1
                    || attempts.endingOf(row) == Ending.RUNNING
                    || rank.state == RankIncarnation.State.LEFT;
            end(row, hadBegun ? Ending.STOPPED : Ending.WITHDRAWN, nanos);
        }
    }

    /** The journal goes no further for this rank, because its host has ended or because the time is now. */
    void cutOff(RankIncarnation rank, boolean live, long nanos) {
        List<Integer> begun = begunIn(rank);
        for (int row : List.copyOf(rank.held)) {
            if (begun.contains(row)) {
                end(row, live ? Ending.RUNNING : Ending.STOPPED, nanos);
            } else {
                end(row, live ? Ending.QUEUED : Ending.WITHDRAWN, nanos);
            }
        }
    }

    /** Results reach the host in batches, so each attempt is put as late as its report and the next one's start allow. */
    void arrange(long earliestNanos) {
        Map<Integer, Long> nextStarts = new HashMap<>();
        for (int row = attempts.size(); row > 0; row--) {
            long nanos = attempts.endNanos.get(row) - attempts.startNanos.get(row);
            long end = attempts.endNanos.get(row);
            if (attempts.endingOf(row).hasBegun() && !callsTasks(row)) {
                int rank = attempts.rankOf(row).id.number();
                end = Math.min(end, nextStarts.getOrDefault(rank, end));
                nextStarts.put(rank, Math.max(earliestNanos, end - nanos));
            }
            attempts.endNanos.set(row, end);
            attempts.startNanos.set(row, Math.max(earliestNanos, end - nanos));
        }
        giveParentsTracks();
    }

    private void giveParentsTracks() {
        Map<Integer, List<Long>> trackEnds = new HashMap<>();
        for (int row = 1; row <= attempts.size(); row++) {
            if (attempts.endingOf(row).hasBegun() && callsTasks(row)) {
                List<Long> ends =
                        trackEnds.computeIfAbsent(attempts.rankOf(row).id.number(), rank -> new ArrayList<>());
                int free = 0;
                while (free < ends.size() && ends.get(free) > attempts.startNanos.get(row)) {
                    free++;
                }
                if (free == ends.size()) {
                    ends.add(0L);
                }
                ends.set(free, attempts.endNanos.get(row));
                attempts.tracks.set(row, free + 1L);
            }
        }
    }

    /** Those that wait for their children, and the first of the others. */
    private List<Integer> begunIn(RankIncarnation rank) {
        List<Integer> begun = new ArrayList<>();
        for (int row : rank.held) {
            begun.add(row);
            if (attempts.endingOf(row) != Ending.RUNNING) {
                break;
            }
        }
        return begun;
    }

    private void endLatest(long id, Ending ending, long nanos) {
        for (int row : latestOf(id)) {
            if (isOpen(row)) {
                end(row, ending, nanos);
            }
        }
    }

    /** A resize has no record of its own: the members save and leave, and the task is sent again without a verdict. */
    private void markIfResized(long id) {
        for (int row : latestOf(id)) {
            if (attempts.endingOf(row) == Ending.STOPPED
                    && attempts.savedNanos.get(row) != 0
                    && attempts.rankOf(row).state != RankIncarnation.State.ENDED) {
                attempts.setEnding(row, Ending.RESIZED);
            }
        }
    }

    /** A gang's verdict may come after its members have gone. Returns whether the verdict was for this row. */
    private boolean settle(int row, Ending ending, long nanos) {
        if (isOpen(row)) {
            end(row, ending, nanos);
            return true;
        }
        boolean awaitedVerdict =
                attempts.endingOf(row) == Ending.STOPPED && attempts.rankOf(row).state != RankIncarnation.State.ENDED;
        if (awaitedVerdict) {
            attempts.setEnding(row, ending);
        }
        return awaitedVerdict;
    }

    private void begin(int row) {
        attempts.setEnding(row, Ending.RUNNING);
        attempts.startNanos.set(row, Math.max(attempts.sentNanos.get(row), attempts.rankOf(row).freeAtNanos));
    }

    private void end(int row, Ending ending, long nanos) {
        RankIncarnation rank = attempts.rankOf(row);
        if (ending.hasBegun()) {
            if (attempts.endingOf(row) == Ending.QUEUED) {
                begin(row);
            }
            rank.freeAtNanos = nanos;
        } else {
            attempts.startNanos.set(row, nanos);
        }
        rank.held.remove(row);
        attempts.setEnding(row, ending);
        attempts.endNanos.set(row, nanos);
    }

    private boolean isOpen(int row) {
        return attempts.endNanos.get(row) == 0;
    }

    private boolean callsTasks(int row) {
        return tasks.callsTasks(Math.abs(attempts.tasks.get(row)));
    }

    /** The rows of a task's latest attempt: one for each member. */
    private int[] latestOf(long id) {
        int last = tasks.lastAttempt.getInt(id);
        int[] rows = new int[last == 0 ? 0 : attempts.members.getInt(last) + 1];
        Arrays.setAll(rows, member -> last - rows.length + 1 + member);
        return rows;
    }
}
