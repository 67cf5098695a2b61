package dev.offload.benchmarks.loops;

import java.util.List;

/**
 * Three graphs whose tasks pass large arrays of doubles, as one system runs them. Only a few numbers come back to the
 * submitter. Each array has {@code length} elements, and {@code mark} differs from round to round.
 */
public interface Dataflows {
    int SUMS = 16;

    /** The first task fills an array with the mark, and each other adds 1 to the one before. Returns the last one's sum. */
    double chain(int tasks, int length, double mark) throws Exception;

    /** Task i fills an array with the mark plus i. Sum j is that of all arrays whose i is j, modulo {@link #SUMS}. */
    List<Double> shuffle(int tasks, int length, double mark) throws Exception;

    /** One task fills an array with the mark, and each of the others returns an element of it. */
    List<Double> broadcast(int readers, int length, double mark) throws Exception;
}
