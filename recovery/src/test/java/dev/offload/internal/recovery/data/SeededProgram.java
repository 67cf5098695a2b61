package dev.offload.internal.recovery.data;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.Story;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.coordinator.Coordinator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A random program and its host, with faults. It checks all that the program sees, and what is left at the end. */
final class SeededProgram implements SeededCluster.Code {
    private static final int CALLS = 40;
    private static final long TIMEOUT_NANOS = 1000 * Story.SECOND;

    private final Map<Long, Event.Submitted> calls = new HashMap<>();
    private final Set<Long> large = new HashSet<>();
    private final Set<Long> randomTasks = new HashSet<>();
    private final Set<Long> unfinished = new HashSet<>();
    private final Set<Long> keptCalls = new HashSet<>();
    private final List<Long> handles = new ArrayList<>();
    private final List<Long> joining = new ArrayList<>();
    private final long[] residents = {-1, -2};

    /** The checksum of each task's making that the program has seen something of. */
    private final Map<Long, Long> seen = new HashMap<>();

    private final Set<Long> namedStores = new HashSet<>();
    private final Set<Long> handedFiles = new HashSet<>();
    private final Set<Class<?>> reached = new HashSet<>();
    private final Deque<Runnable> followUps = new ArrayDeque<>();
    private final Random random;
    private final SeededCluster cluster;
    private final Coordinator coordinator;
    private final boolean isDeterministic;
    private long nowNanos;

    SeededProgram(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
        isDeterministic = random.nextBoolean();
        cluster = new SeededCluster(random, this, this::feed);
        coordinator = new Coordinator(
                new PoolSpec(3, new TreeMap<>(Map.of("a", 3, "b", 3, "c", 3)), TIMEOUT_NANOS, TIMEOUT_NANOS),
                this::onEffect);
    }

    /** Returns the kinds of effect that came. */
    Set<Class<?>> run() {
        coordinator.start();
        cluster.contents.put(0L, new SeededCluster.Content(1, Map.of()));
        LongStream.of(residents).forEach(first -> feed(new DataEvent.Created(first, Location.inline(Story.BYTES, 1))));
        while (calls.size() < CALLS && !hasDiverged()) {
            act(random.nextInt(200));
        }
        for (int ticks = 0; !(unfinished.isEmpty() && joining.isEmpty()) && !hasDiverged(); ticks++) {
            assertThat(ticks)
                    .as("tasks %s and joins %s hang", unfinished, joining)
                    .isLessThan(1000);
            settle();
        }
        if (hasDiverged()) {
            assertThat(isDeterministic).isFalse();
        } else {
            checkThatNothingIsLeft();
        }
        return reached;
    }

    @Override
    public Event.Submitted callOf(long task) {
        return calls.get(Math.abs(task));
    }

    @Override
    public boolean isLarge(long task) {
        return large.contains(Math.abs(task));
    }

    @Override
    public SeededCluster.Content run(long task, List<SeededCluster.Content> inputs) {
        long checksum = randomTasks.contains(Math.abs(task)) ? random.nextLong() : 2 * Math.abs(task) + 1;
        Map<Long, Long> ancestry = new HashMap<>();
        for (SeededCluster.Content input : inputs) {
            checksum += input.checksum() * 0x9E3779B97F4A7C15L;
            // An attempt that mixes two makings may run, but must turn out void.
            input.ancestry()
                    .forEach((maker, its) -> ancestry.merge(maker, its, (one, other) -> one.equals(other) ? one : 0));
        }
        ancestry.put(Math.abs(task), checksum);
        return new SeededCluster.Content(checksum, ancestry);
    }

    private void act(int dice) {
        List<SeededCluster.FakeRank> ranks = List.copyOf(cluster.ranks.values());
        SeededCluster.FakeRank rank = ranks.get(random.nextInt(ranks.size()));
        Long handle = handles.isEmpty() ? null : handles.get(random.nextInt(handles.size()));
        if (dice < 12) {
            call(calls.size() + 1);
        } else if (dice < 20 && handle != null && !unfinished.contains(handle)) {
            handles.remove(handle);
            release(ValueIds.ofResult(handle));
        } else if (dice == 20 && handle != null && !unfinished.contains(handle)) {
            join(ValueIds.ofResult(handle));
        } else if (dice == 21 && !unfinished.contains(ValueIds.makerOf(residents[0])) && residents[0] > 0) {
            join(residents[0]);
        } else if (dice == 22 && rank.id.incarnation() < 3) {
            cluster.kill(rank.id);
        } else if (dice == 23 || dice == 24) {
            cluster.killStoreOf(rank);
        } else if (dice == 25 && !rank.live.isEmpty()) {
            rank.handOver(rank.live.keySet().iterator().next(), false);
        } else if (dice == 26) {
            feed(new Event.Ordered(
                    1,
                    random.nextInt(8) == 0
                            ? new Order.Drain(rank.node)
                            : new Order.Migrate(rank.id.number(), random.nextInt(3))));
        } else if (dice == 27) {
            feed(new DataEvent.LineageFull(random.nextInt(4) == 0));
        } else if (dice < 36) {
            tick();
        } else {
            cluster.step();
        }
    }

    private void call(long task) {
        List<Long> inputs = new ArrayList<>();
        List<Use> uses = new ArrayList<>();
        for (int i = 0; i < residents.length; i++) {
            if (random.nextInt(3) == 0) {
                long to = random.nextInt(3) > 0 ? ValueIds.ofVersion(task, i) : Use.NOTHING;
                uses.add(new Use(
                        residents[i], to, to != 0 || random.nextBoolean() ? Use.Access.LIVE : Use.Access.STORED));
                inputs.add(residents[i] < 0 ? 0 : ValueIds.makerOf(residents[i]));
                residents[i] = to != 0 ? to : residents[i];
            }
        }
        for (int i = handles.isEmpty() ? 0 : random.nextInt(3); i > 0; i--) {
            inputs.add(handles.get(random.nextInt(handles.size())));
        }
        boolean writes = uses.stream().anyMatch(Use::writes);
        boolean repeatable = random.nextInt(10) > 0;
        if (random.nextInt(8) < (writes ? 1 : 7)) {
            large.add(task);
            handles.add(task);
        }
        if (!repeatable || (!isDeterministic && random.nextInt(3) == 0)) {
            randomTasks.add(task);
        }
        TaskPolicy policy = new TaskPolicy(0, 99, 0, repeatable, !writes || large.contains(task), true);
        calls.put(
                task,
                new Event.Submitted(
                        task,
                        inputs.stream().mapToLong(id -> id).toArray(),
                        policy,
                        TaskHistory.NONE,
                        new Needs(0, uses, null, 0)));
        unfinished.add(task);
        coordinator.inOneStep(() -> {
            coordinator.on(new DataEvent.Derived(task, uses));
            coordinator.on(calls.get(task));
            uses.stream()
                    .filter(Use::writes)
                    .forEach(use -> coordinator.on(new DataEvent.Counted(use.from(), DataEvent.Claim.RELEASED)));
        });
        tick();
    }

    private void join(long value) {
        joining.add(value);
        feed(new DataEvent.Counted(value, DataEvent.Claim.HELD));
        feed(new DataEvent.Wanted(value, DataEvent.Purpose.HAND_OVER));
    }

    private void onEffect(Effect effect) {
        reached.add(effect.getClass());
        assertThat(effect).isNotInstanceOfAny(OutcomeEffect.Fail.class, DataEffect.Lost.class, DataEffect.GiveUp.class);
        if (effect instanceof OutcomeEffect.Complete complete && complete.task() > 0) {
            onComplete(complete.task(), complete.result());
        } else if (effect instanceof DataEffect.Remake remake) {
            Event.Submitted call = callOf(remake.task());
            assertThat(keptCalls).contains(remake.task());
            assertThat(call.policy().repeatable()).isTrue();
            followUps.add(() -> coordinator.on(
                    new Event.Submitted(-call.task(), call.inputs(), call.policy(), TaskHistory.NONE, call.needs())));
        } else if (effect instanceof DataEffect.ForgetCall forget) {
            assertThat(keptCalls.remove(forget.task())).isTrue();
        } else if (effect instanceof DataEffect.Deliver deliver) {
            long bytesId = deliver.location().bytes().id();
            assertThat(cluster.files).contains(bytesId);
            handedFiles.add(bytesId);
            see(cluster.contents.get(bytesId));
            while (joining.remove((Long) deliver.value())) {
                followUps.add(() -> coordinator.on(new DataEvent.Counted(deliver.value(), DataEvent.Claim.RELEASED)));
            }
        } else {
            cluster.onEffect(effect);
        }
    }

    private void onComplete(long task, Result result) {
        assertThat(unfinished.remove(task)).isTrue();
        if (result.large() != null || !result.versions().isEmpty()) {
            keptCalls.add(task);
        } else {
            see(cluster.returned.get(result));
        }
    }

    private void see(SeededCluster.Content content) {
        content.ancestry()
                .forEach((task, checksum) -> assertThat(seen.computeIfAbsent(task, any -> checksum))
                        .as("the making of task %d", task)
                        .isNotZero()
                        .isEqualTo(checksum));
    }

    private void checkThatNothingIsLeft() {
        handles.forEach(handle -> release(ValueIds.ofResult(handle)));
        LongStream.of(residents).forEach(this::release);
        IntStream.range(0, 20).forEach(round -> settle());
        assertThat(keptCalls).isEmpty();
        assertThat(namedStores)
                .allMatch(store -> cluster.stores.getOrDefault(store, Set.of()).isEmpty());
        assertThat(cluster.ranks.values()).allMatch(rank -> rank.live.isEmpty());
        assertThat(cluster.files).isEqualTo(handedFiles);
    }

    private boolean hasDiverged() {
        return reached.contains(DataEffect.Diverged.class);
    }

    private void settle() {
        for (int steps = 0; cluster.step() && !hasDiverged(); steps++) {
            assertThat(steps).as("steps without end").isLessThan(100_000);
        }
        tick();
    }

    private void tick() {
        nowNanos += 1L << random.nextInt(29);
        feed(new Event.Tick(nowNanos));
    }

    private void release(long value) {
        feed(new DataEvent.Counted(value, DataEvent.Claim.RELEASED));
    }

    private void feed(Event event) {
        if (event instanceof RankReport.UsesStore uses) {
            namedStores.add(uses.store());
        }
        coordinator.on(event);
        while (!followUps.isEmpty()) {
            followUps.remove().run();
        }
    }
}
