package dev.offload.examples.wave;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/** Images a seismic survey with one task a shot, kills a rank on the way, and shows that the result is unharmed. */
public final class WaveDemo {
    private WaveDemo() {}

    public static void main(String[] arguments) throws IOException {
        System.setProperty("java.awt.headless", "true");
        ThisProcess.markAsHost();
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
        if (!stack.hasSameBitsAs(Survey.stackSequentially(earth, options.shots()))) {
            System.err.println("The stack differs from the sequential run's. That is a defect: please report it.");
            System.exit(1);
        }
        System.out.println("The stack is the same, bit for bit.");
    }

    private static Grid stackOnRanks(Grid earth, DemoOptions options) {
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            System.out.println("Imaging faulted rock layers by reverse-time migration, one task a shot.");
            SurveyTasks tasks = SurveyTasks.on(runtime);
            List<Task<Grid>> shots = IntStream.rangeClosed(1, options.shots())
                    .mapToObj(shot -> tasks.migrate(earth, shot, options.shots(), options.killsRank(shot)))
                    .toList();
            Task<Grid> stack = runtime.reduce(shots, tasks::add);

            // mpiexec forwards the output through a pipe, so only whoever started it knows of a terminal.
            boolean terminal = "1".equals(System.getenv("OFFLOAD_DEMO_TERMINAL"));
            ProgressBar progress = ProgressBar.start(System.out, terminal, shots.size());
            runtime.asCompleted(shots).forEach(shot -> progress.advance());
            return stack.join();
        }
    }
}
