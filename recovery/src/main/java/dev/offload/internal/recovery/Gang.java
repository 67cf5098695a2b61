package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that were started together, with a communicator of their own. Each member stands on a seat: a rank of the pool,
 * which is kept idle while the gang has a task.
 */
final class Gang {
    final List<Rank> members = new ArrayList<>();
    final List<Rank> seats;
    /** Those of the first seats, which pick the members' devices. */
    final List<Integer> slots;
    /** Null while it is kept for the next task. */
    @Nullable
    GangRun run;

    boolean disbanded;
    /** A member no longer stands where its seat is, so the gang is not kept. */
    boolean lostSeat;

    Gang(List<Rank> seats) {
        this.seats = new ArrayList<>(seats);
        slots = seats.stream().map(seat -> seat.slot).toList();
    }

    /** Whether its members have been sent a task, and what they say still counts. */
    boolean isRunning() {
        return run != null && !disbanded && !run.attempts.isEmpty();
    }

    int size() {
        return seats.size();
    }

    boolean allAre(Rank.State state) {
        return members.stream().allMatch(member -> member.state == state);
    }

    boolean hasLeavingSeat() {
        return Stream.concat(seats.stream(), members.stream()).anyMatch(rank -> rank.leaving || rank.node.setAside);
    }
}
