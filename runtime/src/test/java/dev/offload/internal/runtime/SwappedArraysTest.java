package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.ArrayPair;
import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Offload;
import dev.offload.TaskContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SwappedArraysTest extends WithRuntime {
    private static final Distribution ALL = Distribution.replicated();
    private static final int LENGTH = 10_000;

    private SwappedArraysTestTasks own;

    @BeforeEach
    void startRanks() {
        start(2);
        own = SwappedArraysTestTasks.on(runtime);
    }

    /** A step of Fibonacci's needs both arrays. */
    @Offload(retries = 1)
    @Gang(2)
    static long pair(TaskContext context, int failAt) {
        GangMember gang = context.gang();
        ArrayPair<long[]> u = gang.registerPair("u", new long[] {1}, new long[1], ALL, 1);
        for (int i = gang.firstIteration(); i < 10; i++) {
            begin(context, i, failAt);
            u.next()[0] += u.current()[0];
            u.swap();
        }
        return gang.firstIteration() == failAt ? u.current()[0] : -1;
    }

    @Offload(retries = 1)
    @Gang(2)
    static long registersAgain(TaskContext context) {
        GangMember gang = context.gang();
        long[] u = gang.register("u", new long[1], ALL, 1);
        long[] next = new long[1];
        for (int i = gang.firstIteration(); i < 10; i++) {
            begin(context, i, 5);
            next[0] = u[0] + 1;
            long[] last = u;
            u = gang.register("u", next, ALL, 1);
            next = last;
        }
        return u[0];
    }

    /** Each array changes in every second iteration, and rightly so. */
    @Offload(retries = 1)
    @Gang(2)
    static long takesTurns(TaskContext context) {
        GangMember gang = context.gang();
        long[][] u = {gang.register("even", new long[1], ALL, 1), gang.register("odd", new long[1], ALL, 1)};
        for (int i = gang.firstIteration(); i < 10; i++) {
            begin(context, i, 5);
            u[1 - i % 2][0] = u[i % 2][0] + 1;
        }
        return u[0][0];
    }

    static final class Solver {
        final long[][] rows = {new long[LENGTH], new long[LENGTH]};
        long[] u = new long[LENGTH];
        long[] next = new long[LENGTH];

        void step() {
            next[0] = u[0] + 1;
            long[] last = u;
            u = next;
            next = last;
            rows[1][0] = rows[0][0] + 1;
            long[] first = rows[0];
            rows[0] = rows[1];
            rows[1] = first;
        }
    }

    @Offload
    @Gang(2)
    static void swapsOutOfSight(TaskContext context, boolean fields) {
        GangMember gang = context.gang();
        Solver solver = new Solver();
        if (fields) {
            gang.register("field", solver.u, ALL, LENGTH);
        } else {
            gang.register("element", solver.rows[0], ALL, LENGTH);
        }
        for (int i = 0; i < 10; i++) {
            gang.beginIteration(i);
            solver.step();
        }
    }

    private static void begin(TaskContext context, int iteration, int failAt) {
        if (iteration == failAt) {
            context.gang().requestCheckpoint();
        }
        context.gang().beginIteration(iteration);
        if (iteration == failAt && context.attempt() == 1) {
            throw new IllegalStateException("once");
        }
    }

    @Test
    void theRightFormsGoOnFromACheckpointInAnyIteration() {
        assertThat(own.pair(4).join()).containsExactly(89L, 89L);
        assertThat(own.pair(5).join()).containsExactly(89L, 89L);
        assertThat(own.registersAgain().join()).containsExactly(10L, 10L);
        assertThat(own.takesTurns().join()).containsExactly(10L, 10L);
    }

    @Test
    void aSwapThatTheCompilerCannotSeeFailsWithoutAnyFault() {
        assertThat(failureOf(own.swapsOutOfSight(true))).hasMessageContainingAll("as 'field'", "registerPair");
        assertThat(failureOf(own.swapsOutOfSight(false))).hasMessageContainingAll("as 'element'", "registerPair");
    }
}
