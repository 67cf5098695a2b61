package dev.offload.benchmarks.loops;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;

/** Times and checks the {@link Dataflows}. Each loop returns nanoseconds. peers/python/data_loops.py has their twins. */
public final class DataLoops {
    private final Dataflows flows;
    /** A whole number, so that sums are exact in any order. */
    private double mark;

    public DataLoops(Dataflows flows) {
        this.flows = flows;
    }

    /** Serves these loops, with an order's count as the tasks and its iterations as the length, and passes others on. */
    public Orders.Handler orElse(Orders.Handler others) {
        return (loop, count, length) -> switch (loop) {
            case "chain" -> chain((int) count, (int) length);
            case "shuffle" -> shuffle((int) count, (int) length);
            case "broadcast" -> broadcast((int) count, (int) length);
            default -> others.nanos(loop, count, length);
        };
    }

    public long chain(int tasks, int length) throws Exception {
        mark++;
        return time(() -> List.of(flows.chain(tasks, length, mark)), List.of((mark + tasks - 1) * length));
    }

    public long shuffle(int tasks, int length) throws Exception {
        mark++;
        List<Double> sums = new ArrayList<>(Collections.nCopies(Dataflows.SUMS, 0.0));
        for (int i = 0; i < tasks; i++) {
            sums.set(i % Dataflows.SUMS, sums.get(i % Dataflows.SUMS) + (mark + i) * length);
        }
        return time(() -> flows.shuffle(tasks, length, mark), sums);
    }

    public long broadcast(int readers, int length) throws Exception {
        mark++;
        return time(() -> flows.broadcast(readers, length, mark), Collections.nCopies(readers, mark));
    }

    private static long time(Callable<List<Double>> flow, List<Double> expected) throws Exception {
        long start = System.nanoTime();
        List<Double> found = flow.call();
        long nanos = System.nanoTime() - start;
        if (!expected.equals(found)) {
            throw new IllegalStateException("the tasks returned " + found + ", not " + expected);
        }
        return nanos;
    }
}
