package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.testkit.Run;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A program: {@code Scrambles TASKS LONGS}. It checks each result against plain Java, and prints "all right". */
final class Scrambles {
    /** More than two rings' worth, so that a fault in a transfer strikes while most of it is still to come. */
    static final String LARGE = "280000";

    private Scrambles() {}

    public static void main(String[] args) {
        int length = Integer.parseInt(args[1]);
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            WorkTasks tasks = WorkTasks.on(runtime);
            List<Task<long[]>> results = IntStream.range(0, Integer.parseInt(args[0]))
                    .mapToObj(i -> tasks.scramble(i, Work.values(i, length)))
                    .toList();
            for (int i = 0; i < results.size(); i++) {
                if (!Arrays.equals(results.get(i).join(), Work.scramble(i, Work.values(i, length)))) {
                    throw new AssertionError("result " + i + " is wrong");
                }
            }
        }
        System.out.println("all right");
    }

    static Run assertRight(Run run) {
        assertThat(run.assertSucceeded().output()).contains("all right");
        return run;
    }
}
