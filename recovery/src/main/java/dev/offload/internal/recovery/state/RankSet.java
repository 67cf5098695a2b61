package dev.offload.internal.recovery.state;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A set of ranks with constant-time changes and access by position. A rank is in one such set at most. */
public final class RankSet {
    private final List<Rank> ranks = new ArrayList<>();

    RankSet() {}

    static void move(Rank rank, @Nullable RankSet to) {
        RankSet from = rank.listedIn;
        if (from == to) {
            return;
        }
        if (from != null) {
            Rank last = from.ranks.remove(from.ranks.size() - 1);
            if (last != rank) {
                from.ranks.set(rank.listedAt, last);
                last.listedAt = rank.listedAt;
            }
        }
        rank.listedIn = to;
        if (to != null) {
            rank.listedAt = to.ranks.size();
            to.ranks.add(rank);
        }
    }

    public boolean isEmpty() {
        return ranks.isEmpty();
    }

    /** The newest ranks that pass a test. */
    public List<Rank> newest(int most, Predicate<Rank> test) {
        List<Rank> found = new ArrayList<>();
        for (int i = ranks.size() - 1; i >= 0 && found.size() < most; i--) {
            if (test.test(ranks.get(i))) {
                found.add(ranks.get(i));
            }
        }
        return found;
    }

    /** Looks from the newest rank backwards, past the first {@code skip}, for a rank that passes a test. */
    public @Nullable Rank find(int skip, Predicate<Rank> test) {
        int size = ranks.size();
        for (int i = 0; i < size; i++) {
            Rank rank = ranks.get(size - 1 - Math.floorMod(skip + i, size));
            if (test.test(rank)) {
                return rank;
            }
        }
        return null;
    }
}
