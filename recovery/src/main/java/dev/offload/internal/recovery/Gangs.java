package dev.offload.internal.recovery;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Starts gangs, keeps them for the next task, and halts all members when one of them cannot go on. */
final class Gangs {
    private final List<Gang> gangs = new ArrayList<>();
    private final RankPool pool;
    private final Placement placement;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    Gangs(RankPool pool, Placement placement, RunClock clock, Consumer<Effect> effects) {
        this.pool = pool;
        this.placement = placement;
        this.clock = clock;
        this.effects = effects;
    }

    List<Gang> all() {
        return gangs.isEmpty() ? List.of() : List.copyOf(gangs);
    }

    @Nullable
    Gang keptOfSize(int size, Predicate<Rank> isFree) {
        return gangs.stream()
                .filter(gang -> gang.run == null && !gang.disbanded && gang.size() == size)
                .filter(gang ->
                        gang.allAre(Rank.State.READY) && gang.seats.stream().allMatch(isFree))
                .findFirst()
                .orElse(null);
    }

    /** A seat has one member at most, which bounds the processes that kept gangs take. */
    Gang spawnOn(List<Rank> seats) {
        for (Gang other : all()) {
            if (other.run == null && !Collections.disjoint(other.seats, seats)) {
                disband(other, () -> {});
            }
        }
        Gang gang = new Gang(seats);
        seats.forEach(seat -> gang.members.add(pool.addMember(seat, gang)));
        gangs.add(gang);
        effects.accept(new PoolEffect.SpawnGang(gang.members.stream()
                .map(member -> new PoolEffect.Spawn(member.id, member.node.name))
                .toList()));
        return gang;
    }

    void start(TaskNode task, Gang gang) {
        gang.run = new GangRun(task, gang.size());
        task.gang = gang;
        gang.seats.forEach(seat -> placement.setSeated(seat, true));
        dispatchIfReady(gang);
    }

    void onJoined(Rank member, Gang gang) {
        if (gang.disbanded) {
            halt(member);
        } else {
            dispatchIfReady(gang);
        }
    }

    /** The task is over, and the gang can take another. */
    void release(Gang gang) {
        GangRun run = requireNonNull(gang.run);
        run.task.gang = null;
        gang.run = null;
        gang.seats.forEach(seat -> placement.setSeated(seat, false));
        if (gang.lostSeat) {
            disband(gang, () -> {});
        }
    }

    /** The verdict waits until all members are gone, so that two gangs never run one task. Only the first counts. */
    void disband(Gang gang, Runnable verdict) {
        if (!gang.disbanded) {
            gang.disbanded = true;
            if (gang.run != null) {
                gang.run.verdict = verdict;
            }
            gang.members.forEach(this::halt);
        }
        if (gang.allAre(Rank.State.ENDED) && gangs.remove(gang) && gang.run != null) {
            GangRun run = gang.run;
            release(gang);
            if (!run.task.settled) {
                requireNonNull(run.verdict).run();
            }
        }
    }

    /** The gang goes on, since its member is a process of its own, so the rank that takes the seat's place is kept idle. */
    void onSeatLost(Rank lost, @Nullable Rank replacement) {
        for (Gang gang : all()) {
            int index = gang.seats.indexOf(lost);
            if (index >= 0 && gang.run == null) {
                disband(gang, () -> {});
            } else if (index >= 0) {
                gang.lostSeat = true;
                if (replacement != null) {
                    gang.seats.set(index, replacement);
                    placement.setSeated(replacement, true);
                }
            }
        }
    }

    private void dispatchIfReady(Gang gang) {
        GangRun run = gang.run;
        if (run == null || !gang.allAre(Rank.State.READY) || placement.isHalted()) {
            return;
        }
        run.beganAtNanos = clock.nowNanos();
        run.savedAtNanos = clock.nowNanos();
        for (int i = 0; i < gang.size(); i++) {
            Grant grant = new Grant(gang.slots.get(i), List.of(), new Grant.Place(i, gang.size(), run.task.askedSize));
            run.attempts.add(placement.dispatch(run.task, gang.members.get(i), attempt -> grant));
        }
        // The members count as one attempt.
        run.attempts.get(0).count();
        run.attempts.forEach(attempt -> attempt.counted = true);
    }

    private void halt(Rank member) {
        if (member.state == Rank.State.READY && member.held.isEmpty()) {
            member.dismiss(clock.nowNanos());
            effects.accept(new PoolEffect.Dismiss(member.id));
        } else if (member.state == Rank.State.READY) {
            member.dismissed = true;
            pool.fence(member, "its gang was halted", false);
        }
    }
}
