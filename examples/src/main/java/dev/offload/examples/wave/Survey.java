package dev.offload.examples.wave;

import dev.offload.Offload;
import dev.offload.TaskContext;
import java.util.List;

/** A line of evenly spaced shots, numbered from 1: its tasks, and the same work without a runtime. */
final class Survey {
    private Survey() {}

    /** With {@code killRank}, the first attempt kills its own rank half-way. */
    @Offload
    static Stack migrate(TaskContext context, Grid earth, int shot, int shots, boolean killRank) {
        boolean doomed = killRank && context.attempt() == 1 && !ThisProcess.isHost();
        Grid image = Shot.image(earth, sourceX(earth, shot, shots), done -> {
            if (doomed && done >= 0.5) {
                ThisProcess.kill();
            }
        });
        Stack.Origin origin = new Stack.Origin(shot, context.attempt(), context.rank(), ThisProcess.isHost());
        return new Stack(image, List.of(origin));
    }

    @Offload
    static Stack add(Stack left, Stack right) {
        return left.plus(right);
    }

    static Grid stackSequentially(Grid earth, int shots) {
        return stackSequentially(earth, 1, shots, shots);
    }

    /**
     * Floating-point sums depend on their order, so this is the tree of {@code OffloadRuntime.reduce}: the left branch
     * has the largest power of two that leaves something for the right.
     */
    private static Grid stackSequentially(Grid earth, int first, int count, int shots) {
        if (count == 1) {
            return Shot.image(earth, sourceX(earth, first, shots), done -> {});
        }
        int left = Integer.highestOneBit(count - 1);
        return stackSequentially(earth, first, left, shots)
                .plus(stackSequentially(earth, first + left, count - left, shots));
    }

    private static int sourceX(Grid earth, int shot, int shots) {
        return (int) ((shot - 0.5) / shots * earth.width());
    }
}
