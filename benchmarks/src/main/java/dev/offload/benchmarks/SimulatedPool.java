package dev.offload.benchmarks;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.recovery.coordinator.Coordinator;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** The real coordinator, with ranks that answer in the order in which they were asked, and cost nothing. */
final class SimulatedPool {
    private static final int RANKS_A_NODE = 50;
    private static final int TASKS_A_CYCLE = 256;
    private static final long TASK_NANOS = Duration.ofMillis(10).toNanos();
    private static final long TIMEOUT_NANOS = Duration.ofSeconds(30).toNanos();
    private static final TaskPolicy POLICY = new TaskPolicy(0, 3, 0);
    private static final Result RESULT = new Result(Payload.EMPTY, List.of(), 0);
    private static final long[] NO_INPUTS = {};

    private final Queue<Event> answers = new ArrayDeque<>();
    private final Coordinator coordinator;
    private final int mostOutstanding;
    private long submitted;
    private long completed;

    SimulatedPool(int ranks) {
        Map<String, Integer> nodes = new LinkedHashMap<>();
        while (nodes.size() * RANKS_A_NODE < ranks) {
            nodes.put("node" + nodes.size(), RANKS_A_NODE);
        }
        mostOutstanding = 4 * ranks + TASKS_A_CYCLE;
        coordinator = new Coordinator(new PoolSpec(ranks, nodes, TIMEOUT_NANOS, TIMEOUT_NANOS), this::onEffect);
        coordinator.start();
    }

    /** Ticks come from the real clock, so that pings and sweeps are paid for as in a run. */
    long nanosFor(int tasks) {
        long start = System.nanoTime();
        for (long goal = completed + tasks; completed < goal; ) {
            coordinator.on(new Event.Tick(System.nanoTime()));
            while (submitted - completed < mostOutstanding) {
                coordinator.on(new Event.Submitted(++submitted, NO_INPUTS, POLICY, TaskHistory.NONE));
            }
            for (int i = 0; i < 2 * TASKS_A_CYCLE && !answers.isEmpty(); i++) {
                coordinator.on(answers.remove());
            }
        }
        return System.nanoTime() - start;
    }

    private void onEffect(Effect effect) {
        if (effect instanceof AttemptEffect.Dispatch dispatch) {
            answers.add(new Event.Taken(dispatch.rank(), dispatch.attempt()));
            answers.add(new RankReport.Returned(dispatch.rank(), dispatch.attempt(), TASK_NANOS, RESULT));
        } else if (effect instanceof OutcomeEffect.Complete) {
            completed++;
        } else if (effect instanceof PoolEffect.Spawn spawn) {
            answers.add(new Event.Joined(spawn.rank(), true));
        } else if (effect instanceof PoolEffect.Ping ping) {
            answers.add(new RankReport.Heard(ping.rank()));
        } else if (!(effect instanceof PoolEffect.Admit || effect instanceof AttemptEffect.Recall)) {
            throw new IllegalStateException("a run without faults had the effect " + effect);
        }
    }
}
