package dev.offload.benchmarks;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.DataEffect;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.recovery.Use;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.recovery.coordinator.Coordinator;
import dev.offload.internal.recovery.data.ValueIds;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The real coordinator in a shuffle: each producer makes a large value, and each consumer reads a part of some of them.
 * Ranks and stores answer in the order in which they were asked, and cost nothing.
 */
final class SimulatedShuffle {
    private static final int NODES = 1000;
    private static final int RANKS_A_NODE = 2;
    private static final int EVENTS_A_CYCLE = 512;
    private static final long VALUE_BYTES = 64 << 20;
    private static final long TASK_NANOS = Duration.ofMillis(100).toNanos();
    private static final long TIMEOUT_NANOS = Duration.ofMinutes(10).toNanos();
    private static final TaskPolicy POLICY = new TaskPolicy(0, 3, 0);
    private static final Result SMALL = new Result(Payload.EMPTY, List.of(), 0);

    private final Queue<Event> answers = new ArrayDeque<>();
    private final Map<RankId, Long> storeByRank = new HashMap<>();
    private final Coordinator coordinator;
    private long lastTask;
    private long lastProducer;
    private long completed;
    private long freed;

    private SimulatedShuffle() {
        Map<String, Integer> nodes = new LinkedHashMap<>();
        IntStream.range(0, NODES).forEach(node -> nodes.put(Integer.toString(node), RANKS_A_NODE));
        PoolSpec pool = new PoolSpec(NODES * RANKS_A_NODE, nodes, TIMEOUT_NANOS, TIMEOUT_NANOS);
        coordinator = new Coordinator(pool, this::onEffect);
        coordinator.start();
        runAll();
    }

    static void report() throws Exception {
        SimulatedShuffle pool = new SimulatedShuffle();
        for (int values : List.of(10_000, 100_000)) {
            String name = String.format("The coordinator alone, shuffling %,d values on 1,000 nodes", values);
            Table.measure(name + " in 16 parts each, µs a value", "%.1f", 1, 3, () -> pool.microsAValue(values, 16));
            Table.print(name + ", bytes a value that it holds", "%.0f", pool.bytesAValue(values));
        }
        for (int values : List.of(250, 1000)) {
            String name =
                    String.format("The coordinator alone, %,d values to as many readers of all, µs a part", values);
            Table.measure(name, "%.2f", 1, 3, () -> pool.microsAValue(values, values) / values);
        }
    }

    /** There are as many consumers as values. The CPU time is that of all their tasks, from the call until the value is freed. */
    private double microsAValue(int values, int parts) {
        long start = cpuNanos();
        long first = produce(values);
        for (int consumer = 0; consumer < values; consumer++) {
            int own = consumer;
            long[] inputs = LongStream.range(0, parts)
                    .map(part -> first + (own + part * (values / parts)) % values)
                    .toArray();
            List<Use> uses = Arrays.stream(inputs)
                    .mapToObj(input -> new Use(ValueIds.ofResult(input), Use.NOTHING, Use.Access.PART))
                    .toList();
            coordinator.on(
                    new Event.Submitted(++lastTask, inputs, POLICY, TaskHistory.NONE, new Needs(0, uses, null, 0)));
        }
        runAll();
        dropHandles(first, values);
        return (double) (cpuNanos() - start) / 1e3 / values;
    }

    private double bytesAValue(int values) {
        long first = produce(values);
        runAll();
        long held = heapBytes();
        dropHandles(first, values);
        return (double) (held - heapBytes()) / values;
    }

    /** Returns the first of the tasks. */
    private long produce(int values) {
        lastProducer = lastTask + values;
        while (lastTask < lastProducer) {
            coordinator.on(new Event.Submitted(++lastTask, new long[0], POLICY, TaskHistory.NONE));
        }
        return lastProducer - values + 1;
    }

    private void dropHandles(long first, int values) {
        freed = 0;
        for (long task = first; task < first + values; task++) {
            coordinator.on(new DataEvent.Counted(ValueIds.ofResult(task), DataEvent.Claim.RELEASED));
        }
        if (freed != values) {
            throw new IllegalStateException(freed + " of " + values + " values were freed");
        }
    }

    /** Ticks come from the real clock, so that pings and sweeps are paid for as in a run. */
    private void runAll() {
        while (completed < lastTask || !answers.isEmpty()) {
            coordinator.on(new Event.Tick(System.nanoTime()));
            for (int i = 0; i < EVENTS_A_CYCLE && !answers.isEmpty(); i++) {
                coordinator.on(answers.remove());
            }
        }
    }

    private void onEffect(Effect effect) {
        if (effect instanceof AttemptEffect.Dispatch dispatch) {
            answers.add(new Event.Taken(dispatch.rank(), dispatch.attempt()));
            answers.add(new RankReport.Returned(dispatch.rank(), dispatch.attempt(), TASK_NANOS, resultOf(dispatch)));
        } else if (effect instanceof OutcomeEffect.Complete) {
            completed++;
        } else if (effect instanceof DataEffect.Free) {
            freed++;
        } else if (effect instanceof DataEffect.Write write) {
            answers.add(new DataEvent.Written(write.value(), write.location().bytes()));
        } else if (effect instanceof PoolEffect.Spawn spawn) {
            storeByRank.put(spawn.rank(), Long.parseLong(spawn.node()));
            answers.add(new Event.Joined(spawn.rank(), true));
        } else if (effect instanceof PoolEffect.Ping ping) {
            answers.add(new RankReport.Heard(ping.rank()));
        }
    }

    private Result resultOf(AttemptEffect.Dispatch dispatch) {
        if (dispatch.task() > lastProducer) {
            return SMALL;
        }
        ValueBytes bytes = ValueBytes.inStore(dispatch.task(), VALUE_BYTES, dispatch.task(), 0);
        Location location = Location.inStore(bytes, storeByRank.getOrDefault(dispatch.rank(), 0L));
        return new Result(Payload.EMPTY, List.of(), 0, location, List.of());
    }

    private static long cpuNanos() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private static long heapBytes() {
        // The serial collector leaves garbage in place in three of four full collections.
        IntStream.range(0, 4).forEach(any -> ManagementFactory.getMemoryMXBean().gc());
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
