package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A program: {@code Relayed FOLDER}. It takes a checkpoint with a large resident, gets large results and output files, and then
 * has two tasks wait. Those belong to whichever launch the folder's file "launch" names when they start.
 */
final class Relayed {
    static final int EARLY_TASKS = 3;

    private static final int LENGTH = 300_000;

    record State(Resident<long[]> field) {}

    private Relayed() {}

    @Offload
    static void step(@InOut long[] field) {
        Arrays.setAll(field, i -> field[i] * 31 + 1);
    }

    @Offload
    static long[] early(TaskContext context, Path folder, int number, @In long[] field) throws IOException {
        Files.createTempFile(folder, "ran-" + number + "-", "");
        Files.writeString(context.outputFile(folder.resolve("out/early-" + number)), "early");
        return Work.scramble(number, field);
    }

    /** An even number writes a file, and an odd one a folder. */
    @Offload(maxRankDeaths = 1000)
    static long[] late(TaskContext context, Path folder, int number, @In long[] values) throws IOException {
        String launch = Files.readString(folder.resolve("launch"));
        Path staged = context.outputFile(folder.resolve("out/late-" + number));
        Files.writeString(folder.resolve("waiting-" + launch + "-" + number), "");
        Waits.until(() -> Files.exists(folder.resolve("go-" + launch + "-" + number)));
        Path file = number % 2 == 0 ? staged : staged.resolve("part");
        Files.createDirectories(file.getParent());
        Files.writeString(file, launch);
        Files.writeString(folder.resolve("written-" + launch + "-" + number), "");
        return Work.scramble(number, values);
    }

    public static void main(String[] args) {
        Path folder = Path.of(args[0]).toAbsolutePath().normalize();
        long[] field = Work.scramble(1, Work.values(1, LENGTH));
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            RelayedTasks tasks = RelayedTasks.on(runtime);
            State state = runtime.restore(State.class).orElse(null);
            if (state == null) {
                state = new State(runtime.resident(Work.values(1, LENGTH)));
                tasks.step(state.field).join();
                runtime.checkpoint(state);
            }
            List<Task<long[]>> early = new ArrayList<>();
            for (int number = 0; number < EARLY_TASKS; number++) {
                early.add(tasks.early(Input.of(folder), Input.of(number), state.field));
                assertThat(Arrays.equals(early.get(number).join(), Work.scramble(number, field)))
                        .isTrue();
            }
            List<Task<long[]>> late = IntStream.range(0, 2)
                    .mapToObj(number -> tasks.late(Input.of(folder), Input.of(number), early.get(number)))
                    .toList();
            for (int number = 0; number < 2; number++) {
                assertThat(Arrays.equals(late.get(number).join(), Work.scramble(number, Work.scramble(number, field))))
                        .isTrue();
            }
            assertThat(Arrays.equals(state.field.read(), field)).isTrue();
        }
        System.out.println("all right");
    }
}
