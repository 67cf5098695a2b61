package dev.offload.it;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.internal.common.nodes.ThisNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A program: {@code Saver TASKS [DEAF]}. After ten squares, each host has so many tasks run until they are asked to save.
 * One that finds its save returns at once. The first DEAF of them never look, and end when there is a file "go".
 */
final class Saver {
    private Saver() {}

    public static void main(String[] args) {
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            WorkTasks work = WorkTasks.on(runtime);
            int sum = IntStream.range(0, 10).map(i -> work.square(i).join()).sum();
            int deaf = args.length > 1 ? Integer.parseInt(args[1]) : 0;
            Path folder = Path.of("").toAbsolutePath();
            IntStream.range(0, Integer.parseInt(args[0]))
                    .mapToObj(i -> SaverTasks.on(runtime).runUntilSaved(folder, i < deaf))
                    .toList()
                    .forEach(task -> System.out.println(task.join()));
            System.out.println("sum " + sum);
        }
    }

    @Offload
    static String runUntilSaved(TaskContext context, Path folder, boolean deaf) throws IOException {
        String here = ThisNode.name() + " with GPUs " + System.getenv("CUDA_VISIBLE_DEVICES");
        Optional<String> saved = context.lastSave(String.class);
        if (saved.isPresent()) {
            return "saved on " + saved.get() + ", resumed on " + here;
        }
        Files.writeString(folder.resolve("pid-" + ProcessHandle.current().pid() + "-" + context.rank()), "");
        Waits.until(() -> {
            if (!deaf && context.shouldSave()) {
                context.save(here);
            }
            return Files.exists(folder.resolve("go"));
        });
        return "never saved";
    }
}
