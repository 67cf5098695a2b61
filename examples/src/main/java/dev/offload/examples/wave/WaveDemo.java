package dev.offload.examples.wave;

import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Images a seismic survey with one task a shot, kills a rank on the way, and shows that the result is unharmed. */
public final class WaveDemo {
    /** A device fuses multiplications with additions, and so rounds otherwise than Java does. */
    static final double DEVICE_TOLERANCE = 1e-3;

    private WaveDemo() {}

    public static void main(String[] arguments) throws IOException {
        System.setProperty("java.awt.headless", "true");
        DemoOptions options;
        try {
            options = DemoOptions.parse(arguments);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + DemoOptions.USAGE);
            System.exit(2);
            return;
        }

        Grid earth = VelocityModel.faultedLayers();
        Grid stack = stackOnRanks(earth, options);
        Picture.write(earth, stack, options.image());
        System.out.println("Wrote " + options.image() + ": the rock layers, and below them what the shots saw.");

        System.out.println("Checking against a sequential run...");
        Grid sequential = Survey.stackSequentially(earth, options.shots());
        double difference = stack.differenceFrom(sequential);
        if (stack.hasSameBitsAs(sequential)) {
            System.out.println("The stack is the same, bit for bit.");
        } else if (options.device() && difference <= DEVICE_TOLERANCE) {
            System.out.printf("The stack is the same but for rounding: within %.1e of its peak.%n", difference);
        } else {
            System.err.println("The stack differs from the sequential run's. That is a defect: please report it.");
            System.exit(1);
        }
    }

    static List<Task<Grid>> callShots(OffloadRuntime runtime, Grid earth, DemoOptions options) {
        SurveyTasks tasks = SurveyTasks.on(runtime);
        int shots = options.shots();
        IntStream numbers = IntStream.rangeClosed(1, shots);
        if (!options.device()) {
            return numbers.mapToObj(shot -> tasks.migrate(earth, shot, shots, options.killsRank(shot)))
                    .toList();
        }
        System.out.println("The device is " + tasks.describeDevice().join() + ".");
        try (Resident<float[]> actual = runtime.resident(earth.toArray());
                Resident<float[]> smooth =
                        runtime.resident(VelocityModel.smoothed(earth).toArray())) {
            return numbers.mapToObj(shot ->
                            tasks.migrateOnDevice(actual, smooth, earth.width(), shot, shots, options.killsRank(shot)))
                    .toList();
        }
    }

    private static Grid stackOnRanks(Grid earth, DemoOptions options) {
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            System.out.println("Imaging faulted rock layers by reverse-time migration, one task a shot.");
            List<Task<Grid>> shots = callShots(runtime, earth, options);
            Task<Grid> stack = runtime.reduce(shots, SurveyTasks.on(runtime)::add);

            // mpiexec forwards the output through a pipe, so only whoever started it knows of a terminal.
            boolean terminal = "1".equals(System.getenv("OFFLOAD_DEMO_TERMINAL"));
            ProgressBar progress = ProgressBar.start(System.out, terminal, shots.size());
            runtime.asCompleted(shots).forEach(shot -> progress.advance());
            return stack.join();
        }
    }
}
