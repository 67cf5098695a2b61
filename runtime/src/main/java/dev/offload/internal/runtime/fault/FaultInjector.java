package dev.offload.internal.runtime.fault;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.fault.FaultAction;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.pool.FaultableRanks;
import dev.offload.internal.runtime.pool.SpawnSpec;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.Stores;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a launcher's fault plan. All is decided here, on the host: a rank is only told where to stop, and waits
 * there until the fault has struck, which is what makes a point exact.
 */
public final class FaultInjector implements FaultPoints {
    private static final int START_UP_POINTS = bitsOf(FaultPoint::isInStartUp);
    private static final int TASK_POINTS =
            bitsOf(point -> !point.isInStartUp() && !point.isOnHost() && !point.isInStore());

    private record Life(String node, long spawn) {}

    private record Timer(long atNanos, Runnable action) {}

    private final List<PlannedFault> plan = new ArrayList<>();
    private final Map<RankId, Life> lives = new HashMap<>();
    private final List<RankId> joined = new ArrayList<>();
    private final Map<Long, Subject> trapped = new HashMap<>();
    private final List<Timer> timers = new ArrayList<>();
    private final FaultableRanks ranks;
    private final StoreFaults storeFaults;
    private long nowNanos = System.nanoTime();
    private long spawns;
    private boolean clocksStarted;

    /** The data thread reads it too. */
    private volatile boolean diskFull;

    public FaultInjector(LaunchFolder launch, FaultableRanks ranks, Stores stores) {
        this.ranks = ranks;
        for (String line : launch.read(LaunchFolder.Fact.FAULT_PLAN)) {
            plan.add(new PlannedFault(plan.size(), FaultSpec.parse(line), launch));
        }
        storeFaults = new StoreFaults(
                plan.stream()
                        .filter(fault -> fault.spec.action() == FaultAction.KILL_STORE)
                        .toList(),
                stores);
    }

    @Override
    public SpawnSpec specFor(PoolEffect.Spawn effect) {
        RankId rank = effect.rank();
        long spawn = ++spawns;
        lives.put(rank, new Life(effect.node(), spawn));
        int traps = trapsOn(rank, fault -> fault.matchesSpawn(spawn)) & START_UP_POINTS;
        PlannedFault doom =
                firstOn(rank, fault -> fault.matchesSpawn(spawn) && fault.spec.action() == FaultAction.FAIL_SPAWN);
        if (doom != null) {
            doom.recordFiring(nowNanos);
        }
        return new SpawnSpec(rank, effect.node(), effect.profile(), traps, doom != null);
    }

    @Override
    public void onJoined(RankId rank) {
        joined.add(rank);
        if (!clocksStarted) {
            clocksStarted = true;
            plan.forEach(fault -> fault.startClock(nowNanos));
        }
    }

    @Override
    public void onReleased(RankId rank) {
        lives.remove(rank);
        joined.remove(rank);
        trapped.values().removeIf(subject -> subject.rank().equals(rank));
    }

    @Override
    public int trapsFor(long attemptId, Subject subject) {
        int traps = trapsOn(subject.rank(), fault -> fault.matches(subject)) & TASK_POINTS;
        if (traps != 0) {
            trapped.put(attemptId, subject);
        }
        return traps;
    }

    @Override
    public void onReached(RankId rank, long attemptId, FaultPoint point) {
        Life life = requireNonNull(lives.get(rank));
        Predicate<PlannedFault> matches = point.isInStartUp()
                ? fault -> fault.matchesSpawn(life.spawn())
                : fault -> fault.matches(requireNonNull(trapped.get(attemptId)));
        PlannedFault due = firstOn(rank, fault -> fault.point() == point && matches.test(fault));
        Runnable go = () -> ifAlive(rank, () -> ranks.signalsTo(rank).goOn());
        if (due == null) {
            go.run();
        } else {
            fire(due, rank, go);
        }
    }

    /** Forgets the attempts that will reach no more points. */
    @Override
    public void onEvent(Event event) {
        if (trapped.isEmpty()) {
            return;
        }
        if (event instanceof RankReport.Returned
                || event instanceof RankReport.Threw
                || event instanceof RankReport.Declined) {
            trapped.remove(((RankReport.OfAttempt) event).attempt());
        } else if (event instanceof RankReport.Recalled recalled) {
            trapped.entrySet()
                    .removeIf(attempt -> attempt.getValue().rank().equals(recalled.rank())
                            && attempt.getKey() > recalled.after()
                            && attempt.getKey() <= recalled.upTo());
        }
    }

    @Override
    public void pass(FaultPoint point, Subject subject) {
        PlannedFault due = firstOn(subject.rank(), fault -> fault.point() == point && fault.matches(subject));
        if (due != null) {
            fire(due, subject.rank(), () -> {});
        }
    }

    @Override
    public void onStoreFound(StoreAddress store) {
        storeFaults.onFound(store, nowNanos);
    }

    @Override
    public void onStoreLost(StoreAddress store) {
        storeFaults.onLost(store, nowNanos);
    }

    @Override
    public void onTick(long nowNanos) {
        this.nowNanos = nowNanos;
        for (int i = timers.size() - 1; i >= 0; i--) {
            if (nowNanos - timers.get(i).atNanos() >= 0) {
                timers.remove(i).action().run();
            }
        }
        for (PlannedFault fault : plan) {
            if (fault.point() == null && fault.spec.action() != FaultAction.FAIL_SPAWN && fault.isArmed(nowNanos)) {
                List<RankId> victims = joined.stream()
                        .filter(rank -> canStrike(fault.spec, rank))
                        .toList();
                if (!victims.isEmpty()) {
                    fire(fault, victims.get(fault.random().nextInt(victims.size())), () -> {});
                }
            }
        }
    }

    @Override
    public Journal watch(Journal journal) {
        return new FillableJournal(journal, () -> diskFull);
    }

    /** A loop, as is {@link #trapsOn}, because every task comes by. */
    private @Nullable PlannedFault firstOn(RankId rank, Predicate<PlannedFault> wanted) {
        for (PlannedFault fault : plan) {
            if (threatens(fault, rank) && wanted.test(fault)) {
                return fault;
            }
        }
        return null;
    }

    private int trapsOn(RankId rank, Predicate<PlannedFault> wanted) {
        int traps = 0;
        for (PlannedFault fault : plan) {
            FaultPoint point = fault.point();
            if (point != null && threatens(fault, rank) && wanted.test(fault)) {
                traps |= point.bit();
            }
        }
        return traps;
    }

    private boolean threatens(PlannedFault fault, RankId rank) {
        return fault.isArmed(nowNanos) && canStrike(fault.spec, rank);
    }

    private boolean canStrike(FaultSpec fault, RankId rank) {
        Life life = lives.get(rank);
        return life != null
                && (fault.node() == null || fault.node().equals(life.node()))
                && !(fault.action().strikesANode() && ranks.isHostNode(life.node()));
    }

    private static int bitsOf(Predicate<FaultPoint> points) {
        return Stream.of(FaultPoint.values())
                .filter(points)
                .mapToInt(FaultPoint::bit)
                .sum();
    }

    /** {@code go} lets a rank that waits at a point go on. */
    private void fire(PlannedFault fault, RankId rank, Runnable go) {
        String node = requireNonNull(lives.get(rank)).node();
        fault.recordFiring(nowNanos);
        switch (fault.spec.action()) {
            case KILL_RANK -> {
                joined.remove(rank);
                ranks.kill(rank);
            }
            case FREEZE_RANK -> {
                ranks.setFrozen(rank, true);
                whenOver(fault, () -> {
                    ifAlive(rank, () -> ranks.setFrozen(rank, false));
                    go.run();
                });
            }
            case SLOW_RANK -> whenOver(fault, go);
            case CUT_LINK -> {
                ranks.setLinkCut(node, true);
                whenOver(fault, () -> {
                    ranks.setLinkCut(node, false);
                    go.run();
                });
            }
            case FILL_DISK -> {
                diskFull = true;
                go.run();
            }
            case LOSE_NODE -> ranks.loseNode(node);
            case KILL_HOST -> ranks.killHost();
            case KILL_MPIEXEC -> ranks.killMpiexec();
            case KILL_STORE -> throw new IllegalStateException("a store dies by itself");
            case FAIL_SPAWN -> throw new IllegalStateException("a spawn fails as it is made");
        }
    }

    private void whenOver(PlannedFault fault, Runnable action) {
        Duration lasting = fault.spec.lasting();
        if (lasting != null) {
            timers.add(new Timer(nowNanos + lasting.toNanos(), action));
        }
    }

    private void ifAlive(RankId rank, Runnable action) {
        if (lives.containsKey(rank)) {
            action.run();
        }
    }
}
