package dev.offload.examples.sort;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.util.ArrayList;
import java.util.List;

/**
 * Sorts a detector's hits by time. Each block of hits is split into buckets, one for each stretch of time. A task for each
 * bucket then takes its part of every block, and sorts those. No hit passes through {@code main}, and what does not fit
 * in the nodes' memory goes to their disks.
 *
 * <pre>
 * offload run --store-memory 1g -cp examples/target/classes dev.offload.examples.sort.Sort 8
 * </pre>
 */
public final class Sort {
    /** A task holds two blocks' worth at a time. */
    private static final int BLOCK_MIB = 32;

    /** The hits as they were read, and bucket after bucket once sorted. */
    record Outcome(Summary before, Summary after) {
        boolean isCorrect() {
            return after.isInOrder() && after.count() == before.count() && after.checksum() == before.checksum();
        }
    }

    private Sort() {}

    public static void main(String[] arguments) {
        if (arguments.length != 1 || !arguments[0].matches("[1-9]\\d{0,2}")) {
            System.err.println("usage: Sort GIB, from 1 to 999");
            System.exit(2);
        }
        int blocks = Integer.parseInt(arguments[0]) * 1024 / BLOCK_MIB;
        Outcome outcome;
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            outcome = sort(runtime, blocks, (BLOCK_MIB << 20) / Long.BYTES, blocks);
        }
        if (!outcome.isCorrect()) {
            System.err.println("The sort went wrong: " + outcome);
            System.exit(1);
        }
        System.out.printf(
                "%d hits are in order, with the checksum that they had before: %016x%n",
                outcome.after().count(), outcome.after().checksum());
    }

    static Outcome sort(OffloadRuntime runtime, int blocks, int hitsPerBlock, int buckets) {
        HitsTasks tasks = HitsTasks.on(runtime);

        List<Task<Summary>> before = new ArrayList<>();
        List<Task<List<long[]>>> partitions = new ArrayList<>();
        for (int block = 0; block < blocks; block++) {
            // No list keeps this handle, so the block can be freed once its two readers are done.
            Task<long[]> hits = tasks.read(block, hitsPerBlock);
            before.add(tasks.summarize(hits));
            partitions.add(tasks.partition(hits, Input.of(buckets)));
        }

        List<Task<Summary>> after = new ArrayList<>();
        for (int bucket = 0; bucket < buckets; bucket++) {
            List<Input<long[]>> parts = new ArrayList<>();
            for (Task<List<long[]>> partition : partitions) {
                parts.add(Input.part(partition, bucket)); // Only this element of the list is read.
            }
            Task<long[]> sorted = tasks.merge(Input.all(parts));
            after.add(tasks.summarize(sorted)); // A task that analyses the sorted hits, or writes them, goes here.
        }
        return new Outcome(total(before), total(after));
    }

    private static Summary total(List<Task<Summary>> summaries) {
        return summaries.stream().map(Task::join).reduce(Summary.EMPTY, Summary::followedBy);
    }
}
