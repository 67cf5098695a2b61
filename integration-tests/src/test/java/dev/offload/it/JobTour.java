package dev.offload.it;

import dev.offload.Command;
import dev.offload.In;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.internal.common.nodes.ThisNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A program: {@code JobTour RANKS [STEP...]}. Every rank says what it has, makes a large value, and reads those of all. Each
 * further step is {@code mpi=N} for the program {@code sum}, {@code srun=N} for a command under srun, or {@code wait} to hold
 * all ranks until there is a file "go".
 */
final class JobTour {
    private static final int LONGS = 1_000_000;
    private static final String REPORT = "echo $SLURMD_NODENAME GPUs $CUDA_VISIBLE_DEVICES";

    private JobTour() {}

    public static void main(String[] args) {
        int ranks = Integer.parseInt(args[0]);
        Path folder = Path.of("").toAbsolutePath();
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            JobTourTasks tasks = JobTourTasks.on(runtime);
            List<Task<long[]>> values = IntStream.range(0, ranks)
                    .mapToObj(i -> tasks.make(folder, i, ranks))
                    .toList();
            IntStream.range(0, ranks)
                    .mapToObj(i -> tasks.read(Input.of(folder), Input.of(i), Input.all(values)))
                    .toList()
                    .stream()
                    .map(Task::join)
                    .sorted()
                    .forEach(System.out::println);
            for (String step : List.of(args).subList(1, args.length)) {
                System.out.println(step + ": " + take(step.split("=", 2), runtime, folder, ranks));
            }
        }
    }

    private static String take(String[] step, OffloadRuntime runtime, Path folder, int ranks) {
        if (step[0].equals("wait")) {
            return IntStream.range(0, ranks).mapToObj(i -> WorkTasks.on(runtime).waitForGo(folder, i)).toList().stream()
                    .map(task -> task.join().node())
                    .sorted()
                    .collect(Collectors.joining(" "));
        }
        Command command = step[0].equals("mpi")
                ? Command.of(folder.resolve("sum"), 7, "/dev/stdout")
                : Command.of("sh", "-c", REPORT).launcher("srun");
        String said =
                runtime.exec(command.mpi(Integer.parseInt(step[1]))).join().stdout();
        return said.lines().sorted().collect(Collectors.joining(", "));
    }

    @Offload
    static long[] make(Path folder, int index, int ranks) throws IOException {
        meet(folder.resolve("made"), index, ranks);
        return Work.values(index, LONGS);
    }

    @Offload
    static String read(TaskContext context, Path folder, int index, @In List<long[]> values) throws IOException {
        meet(folder.resolve("read"), index, values.size());
        long whole = IntStream.range(0, values.size())
                .filter(i -> Arrays.equals(values.get(i), Work.values(i, LONGS)))
                .count();
        return "%s: %d cores, GPUs %s, CPUs %s, %d values"
                .formatted(
                        ThisNode.name(),
                        context.cores(),
                        System.getenv("CUDA_VISIBLE_DEVICES"),
                        System.getenv("SLURM_CPUS_ON_NODE"),
                        whole);
    }

    /** So that each rank runs one. */
    private static void meet(Path place, int index, int ranks) throws IOException {
        Files.writeString(Files.createDirectories(place).resolve(String.valueOf(index)), "");
        Waits.until(() -> place.toFile().list().length == ranks);
    }
}
