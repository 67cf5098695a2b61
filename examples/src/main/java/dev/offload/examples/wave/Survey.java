package dev.offload.examples.wave;

import dev.offload.DeviceKind;
import dev.offload.In;
import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.device.DeviceArray;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** A line of evenly spaced shots, numbered from 1: its tasks, and the same work without a runtime. */
public final class Survey {
    private Survey() {}

    /** With {@code killRank}, the first attempt kills its own rank half-way. */
    @Offload
    static Grid migrate(TaskContext context, Grid earth, int shot, int shots, boolean killRank) {
        return attempt(context, shot, killRank, progress -> image(earth, shot, shots, progress));
    }

    /** The same in kernels. The models travel once to each rank, and stay on its device from shot to shot. */
    @Offload(device = DeviceKind.ANY)
    static Grid migrateOnDevice(
            TaskContext context,
            @In DeviceArray<float[]> earth,
            @In DeviceArray<float[]> smoothEarth,
            int width,
            int shot,
            int shots,
            boolean killRank) {
        DeviceShot onDevice = new DeviceShot(context.device(), width, earth.length() / width);
        int sourceX = sourceX(width, shot, shots);
        return attempt(context, shot, killRank, progress -> onDevice.image(earth, smoothEarth, sourceX, progress));
    }

    @Offload(device = DeviceKind.ANY)
    static String describeDevice(TaskContext context) {
        return context.device().name() + " (" + context.device().kind() + ")";
    }

    private static Grid attempt(
            TaskContext context, int shot, boolean killRank, Function<DoubleConsumer, Grid> imaging) {
        boolean doomed = killRank && context.attempt() == 1 && !ThisProcess.isHost();
        Grid image = imaging.apply(done -> {
            if (doomed && done >= 0.5) {
                ThisProcess.kill();
            }
        });
        // Printed, not returned: a result must not depend on which attempt made it.
        if (killRank && ThisProcess.isHost()) {
            System.out.println("No rank was killed, because ranks are threads of this JVM. Try `bin/offload demo`.");
        } else if (context.attempt() > 1) {
            // Not printf, which writes in pieces: the host's progress could come between them.
            System.out.println("Recovered shot " + shot + (killRank ? ", whose rank got SIGKILL half-way" : "")
                    + ": attempt " + context.attempt() + " finished on rank " + context.rank() + ".");
        }
        return image;
    }

    @Offload
    static Grid add(Grid left, Grid right) {
        return left.plus(right);
    }

    public static Grid image(Grid earth, int shot, int shots, DoubleConsumer progress) {
        return Shot.image(earth, sourceX(earth.width(), shot, shots), progress);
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
            return image(earth, first, shots, done -> {});
        }
        int left = Integer.highestOneBit(count - 1);
        return stackSequentially(earth, first, left, shots)
                .plus(stackSequentially(earth, first + left, count - left, shots));
    }

    private static int sourceX(int width, int shot, int shots) {
        return (int) ((shot - 0.5) / shots * width);
    }
}
