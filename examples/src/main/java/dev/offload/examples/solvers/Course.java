package dev.offload.examples.solvers;

import dev.offload.GangMember;
import java.util.List;

/**
 * How many iterations a solver makes, and at which sizes: each has an equal share of them. A real program would leave
 * the size to the runtime.
 */
public record Course(int iterations, List<Integer> sizes) {
    /** Also takes a checkpoint half-way through each share. */
    void steer(GangMember gang, int iteration) {
        int share = Math.max(1, iterations / sizes.size());
        gang.requestSize(sizes.get(Math.min(iteration / share, sizes.size() - 1)));
        if (iteration % share == share / 2 && iteration != gang.firstIteration()) {
            gang.requestCheckpoint();
        }
        if (gang.index() == 0 && iteration == gang.firstIteration()) {
            System.out.println("iteration " + iteration + ": a gang of " + gang.size());
        }
    }
}
