package dev.offload.internal.runtime.fault;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.fault.FaultAction;
import dev.offload.internal.fault.FaultPoint;
import dev.offload.internal.fault.FaultSpec;
import dev.offload.internal.launch.LaunchFolder;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.host.Berth;
import dev.offload.internal.runtime.host.FaultPoints;
import dev.offload.internal.runtime.wire.Signal;
import dev.offload.internal.store.Journal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Carries out a launcher's fault plan. All is decided here, on the host: a rank is only told where to stop, and waits
 * there until the fault has struck, which is what makes a point exact.
 */
public final class FaultInjector implements FaultPoints {
    private record Life(String node, long spawn) {}

    private record Timer(long atNanos, Runnable action) {}

    private final List<PlannedFault> plan = new ArrayList<>();
    private final Map<RankId, Life> lives = new HashMap<>();
    private final List<RankId> joined = new ArrayList<>();
    private final Map<Long, Subject> trapped = new HashMap<>();
    private final List<Timer> timers = new ArrayList<>();
    private final SabotagedRanks ranks;
    private long nowNanos = System.nanoTime();
    private long spawns;
    private boolean clocksStarted;
    private boolean diskFull;

    public FaultInjector(LaunchFolder launch, SabotagedRanks ranks) {
        this.ranks = ranks;
        for (String line : launch.read(LaunchFolder.Fact.FAULT_PLAN)) {
            plan.add(new PlannedFault(plan.size(), FaultSpec.parse(line), launch));
        }
    }

    @Override
    public Berth berthFor(RankId rank, String node) {
        long spawn = ++spawns;
        lives.put(rank, new Life(node, spawn));
        List<PlannedFault> faults =
                armedFor(rank).filter(fault -> fault.matchesSpawn(spawn)).toList();
        Optional<PlannedFault> doom = faults.stream()
                .filter(fault -> fault.spec.action() == FaultAction.FAIL_SPAWN)
                .findFirst();
        doom.ifPresent(fault -> fault.recordFiring(nowNanos));
        return new Berth(rank, node, trapsOf(faults.stream(), FaultPoint::isInStartUp), doom.isPresent());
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
        int traps = trapsOf(
                armedFor(subject.rank()).filter(fault -> fault.matches(subject)),
                point -> !point.isInStartUp() && !point.isOnHost());
        if (traps != 0) {
            trapped.put(attemptId, subject);
        }
        return traps;
    }

    @Override
    public void onReached(RankId rank, long attemptId, FaultPoint point) {
        Life life = requireNonNull(lives.get(rank));
        Optional<PlannedFault> due = armedFor(rank)
                .filter(fault -> fault.point() == point)
                .filter(fault -> point.isInStartUp()
                        ? fault.matchesSpawn(life.spawn())
                        : fault.matches(requireNonNull(trapped.get(attemptId))))
                .findFirst();
        Runnable go = () -> ifAlive(rank, () -> ranks.signal(rank, Signal.GO, 0, 0));
        due.ifPresentOrElse(fault -> fire(fault, rank, go), go);
    }

    @Override
    public void pass(FaultPoint point, Subject subject) {
        armedFor(subject.rank())
                .filter(fault -> fault.point() == point && fault.matches(subject))
                .findFirst()
                .ifPresent(fault -> fire(fault, subject.rank(), () -> {}));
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

    private Stream<PlannedFault> armedFor(RankId rank) {
        return plan.stream().filter(fault -> fault.isArmed(nowNanos) && canStrike(fault.spec, rank));
    }

    private boolean canStrike(FaultSpec fault, RankId rank) {
        Life life = lives.get(rank);
        return life != null
                && (fault.node() == null || fault.node().equals(life.node()))
                && !(fault.action().strikesANode() && ranks.isHostNode(life.node()));
    }

    private static int trapsOf(Stream<PlannedFault> faults, Predicate<FaultPoint> applicable) {
        return faults.map(PlannedFault::point)
                .filter(point -> point != null && applicable.test(point))
                .mapToInt(FaultPoint::bit)
                .reduce(0, (a, b) -> a | b);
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
