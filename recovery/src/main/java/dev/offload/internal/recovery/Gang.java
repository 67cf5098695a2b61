package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that were started together, with a communicator of their own. Each member stands on a seat: a rank of the pool,
 * which is kept idle while the gang has a task.
 */
final class Gang {
    final List<Rank> members = new ArrayList<>();
    final List<Rank> seats;
    /** Null while it is kept for the next task. */
    @Nullable
    GangRun run;

    boolean disbanded;

    Gang(List<Rank> seats) {
        this.seats = new ArrayList<>(seats);
    }

    int size() {
        return seats.size();
    }

    boolean allAre(Rank.State state) {
        return members.stream().allMatch(member -> member.state == state);
    }

    boolean hasLeavingSeat() {
        return seats.stream().anyMatch(seat -> seat.leaving || seat.node.setAside);
    }
}
