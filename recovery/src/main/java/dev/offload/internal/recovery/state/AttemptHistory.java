package dev.offload.internal.recovery.state;

import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.TaskHistory;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the attempts of a task have gone. It is the base of {@link PendingTask}, so that it costs no object of its own. */
public abstract sealed class AttemptHistory permits PendingTask {
    private static final int NO_RANK = -1;

    private int attempts;
    private int retries;
    private int deathsSinceSave;
    private int excuses;
    private int failedStarts;
    private boolean suspect;
    private @Nullable Node troubleOn;
    private List<Rank> threwOn = List.of();
    private long threwAtNanos;
    private long diedAtNanos;
    private @Nullable LastingError lastingError;
    private int lastRankTried = NO_RANK;
    private List<Integer> earlierRanksTried = List.of();

    AttemptHistory(TaskHistory earlier) {
        attempts = earlier.attempts();
        retries = earlier.retries();
        deathsSinceSave = earlier.deaths();
    }

    public int attempts() {
        return attempts;
    }

    public int retries() {
        return retries;
    }

    /** How often an error was put down to its rank. */
    public int excuses() {
        return excuses;
    }

    /** Whether it may have killed a rank, so that nothing is to be queued behind it. */
    public boolean isSuspect() {
        return suspect;
    }

    /** Where its last attempt went wrong. */
    public @Nullable Node troubleOn() {
        return troubleOn;
    }

    /** The ranks that were kept after it threw there, latest last. */
    public List<Rank> threwOn() {
        return threwOn;
    }

    public @Nullable Rank lastThrewOn() {
        return threwOn.isEmpty() ? null : threwOn.get(threwOn.size() - 1);
    }

    public long threwAtNanos() {
        return threwAtNanos;
    }

    public long diedAtNanos() {
        return diedAtNanos;
    }

    public int deathsSinceSave() {
        return deathsSinceSave;
    }

    public @Nullable LastingError lastingError() {
        return lastingError;
    }

    public List<Integer> ranksTried() {
        return lastRankTried == NO_RANK
                ? earlierRanksTried
                : Stream.concat(earlierRanksTried.stream(), Stream.of(lastRankTried))
                        .toList();
    }

    public void chargeRetry(Node node) {
        retries++;
        troubleOn = node;
    }

    /** Returns how many ranks it has ended since it last saved. */
    public int chargeDeath(Node node, long nowNanos) {
        diedAtNanos = nowNanos;
        troubleOn = node;
        suspect = true;
        return ++deathsSinceSave;
    }

    /** A rank that was started for it has died before it began. Returns how many have, since it last saved. */
    public int onFailedStart() {
        return ++failedStarts;
    }

    public void markSuspect() {
        suspect = true;
    }

    public void onExcused() {
        excuses++;
    }

    public void onLastingError(LastingError error) {
        lastingError = error;
    }

    /** Returns whether it is the first time there. */
    public boolean onThrewOn(Rank rank, long nowNanos) {
        boolean first = !threwOn.contains(rank);
        if (rank != lastThrewOn()) {
            threwOn = Stream.concat(threwOn.stream().filter(other -> other != rank), Stream.of(rank))
                    .toList();
            threwAtNanos = nowNanos;
        }
        return first;
    }

    void onSaved() {
        deathsSinceSave = 0;
        failedStarts = 0;
    }

    void countAttemptOn(int rank) {
        attempts++;
        if (lastRankTried != NO_RANK) {
            earlierRanksTried = ranksTried();
        }
        lastRankTried = rank;
    }

    void uncountAttempt() {
        attempts--;
        lastRankTried = NO_RANK;
    }
}
