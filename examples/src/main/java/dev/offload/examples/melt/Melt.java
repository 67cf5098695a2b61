package dev.offload.examples.melt;

import static java.util.Objects.requireNonNull;

import dev.offload.Command;
import dev.offload.CommandResult;
import dev.offload.InputFile;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/**
 * Finds the temperature at which a crystal melts, with one LAMMPS job for each temperature: {@code Melt FOLDER [COUNT]}. It needs
 * {@code lmp} on the PATH, as conda-forge's package {@code lammps} for Open MPI has it.
 */
public final class Melt {
    private static final double COLDEST = 0.5;
    private static final double HOTTEST = 2.5;

    /** In a solid, the mean squared displacement stays far below the square of an atom's size. */
    private static final double MELTED = 0.5;

    private Melt() {}

    @Offload
    static InputFile writeDeck(TaskContext context, Path target) throws IOException {
        try (InputStream deck = requireNonNull(Melt.class.getResourceAsStream("melt.lmp"))) {
            Files.copy(deck, context.outputFile(target));
        }
        return InputFile.of(target);
    }

    @Offload
    static double displacement(CommandResult job) throws IOException {
        return Double.parseDouble(Files.readString(job.outputs().get(0).path()));
    }

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        int count = args.length > 1 ? Integer.parseInt(args[1]) : 20;
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            MeltTasks tasks = MeltTasks.on(runtime);
            Task<InputFile> deck = tasks.writeDeck(folder.resolve("melt.lmp"));
            Map<String, Task<Double>> displacements = new LinkedHashMap<>();
            for (int i = 0; i < count; i++) {
                String temperature = String.format(Locale.ROOT, "%.4f", COLDEST + (HOTTEST - COLDEST) * i / count);
                Command lammps = Command.of("lmp", "-in", deck, "-var", "T", temperature, "-var", "RESULT", "result")
                        .mpi(2)
                        .output("result", folder.resolve(temperature + ".msd"))
                        .stdout(folder.resolve(temperature + ".log"));
                displacements.put(
                        temperature,
                        tasks.displacement(
                                runtime.exec(lammps, TaskOptions.none().withRetries(1))));
            }
            displacements.forEach((temperature, task) -> System.out.println(
                    temperature + " " + task.join() + (task.join() > MELTED ? " liquid" : " solid")));
        }
    }
}
