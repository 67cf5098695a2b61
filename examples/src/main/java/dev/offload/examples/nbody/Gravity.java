package dev.offload.examples.nbody;

import dev.offload.DeviceKind;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.device.DeviceArray;
import dev.offload.device.Kernel;
import dev.offload.device.KernelSource;
import dev.offload.device.Range;

/** Moves bodies under their own gravity by the leapfrog method: on a device, and the same in plain Java. */
final class Gravity {
    /** A body is x, y, z and its mass. A velocity is padded to the same size. */
    static final int FLOATS = 4;

    static final int MASS = 3;

    private static final float DT = 0.01f;

    /** Keeps the pull finite when two bodies meet, and makes that of a body on itself zero. */
    private static final float SOFTENING_SQUARED = 0.01f;

    private static final KernelSource KERNELS = KernelSource.resource(Gravity.class, "gravity.cu", "gravity.cl");

    /** As in the kernels. */
    private static final int TILE = 64;

    private Gravity() {}

    /** Both arrays are in the device's memory when this starts, and stay there for the next call. */
    @Offload(device = DeviceKind.ANY)
    static void step(TaskContext context, @InOut DeviceArray<float[]> bodies, @InOut DeviceArray<float[]> velocities) {
        Kernel kick = context.device().kernel(KERNELS, "kick");
        Kernel drift = context.device().kernel(KERNELS, "drift");
        int count = bodies.length() / FLOATS;
        Range all = Range.of(count).inGroupsOf(TILE);

        drift.launch(all, bodies, velocities, count, DT / 2);
        kick.launch(all, velocities, bodies, count, SOFTENING_SQUARED, DT);
        drift.launch(all, bodies, velocities, count, DT / 2);
    }

    static void stepInJava(float[] bodies, float[] velocities) {
        drift(bodies, velocities);
        kick(velocities, bodies);
        drift(bodies, velocities);
    }

    private static void drift(float[] bodies, float[] velocities) {
        for (int body = 0; body < bodies.length; body += FLOATS) {
            for (int axis = 0; axis < 3; axis++) {
                bodies[body + axis] += DT / 2 * velocities[body + axis];
            }
        }
    }

    private static void kick(float[] velocities, float[] bodies) {
        for (int self = 0; self < bodies.length; self += FLOATS) {
            double pullX = 0;
            double pullY = 0;
            double pullZ = 0;
            for (int other = 0; other < bodies.length; other += FLOATS) {
                double x = bodies[other] - bodies[self];
                double y = bodies[other + 1] - bodies[self + 1];
                double z = bodies[other + 2] - bodies[self + 2];
                double squared = x * x + y * y + z * z + SOFTENING_SQUARED;
                double strength = bodies[other + MASS] / (squared * Math.sqrt(squared));
                pullX += strength * x;
                pullY += strength * y;
                pullZ += strength * z;
            }
            velocities[self] += (float) (DT * pullX);
            velocities[self + 1] += (float) (DT * pullY);
            velocities[self + 2] += (float) (DT * pullZ);
        }
    }
}
