package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A program: {@code Steered FOLDER}. It keeps changing its residents until the folder has a "go", and then checks them.
 * After each new round, the folder's "places" says where that round ran, as in {@code 0@n1 2@n3}.
 */
final class Steered {
    private static final int RESIDENTS = 6;
    private static final int LENGTH = 1000;

    private Steered() {}

    @Offload
    static String step(TaskContext context, @InOut long[] data, int round) throws InterruptedException {
        RandomProgram.stir(data, round);
        Thread.sleep(10);
        return context.rank() + "@" + context.node();
    }

    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            SteeredTasks tasks = SteeredTasks.on(runtime);
            long[] plain = new long[LENGTH];
            List<Resident<long[]>> all = Stream.generate(() -> runtime.resident(plain))
                    .limit(RESIDENTS)
                    .toList();
            for (int round = 0; !runtime.once("go", () -> Files.exists(folder.resolve("go"))); round++) {
                List<Task<String>> steps = new ArrayList<>();
                for (Resident<long[]> data : all) {
                    steps.add(tasks.step(data, round));
                }
                RandomProgram.stir(plain, round);
                String places =
                        steps.stream().map(Task::join).distinct().sorted().collect(Collectors.joining(" "));
                // A relaunch replays the old rounds, whose places say nothing of its own ranks.
                if (folder.resolve("round-" + round).toFile().createNewFile()) {
                    Files.move(
                            Files.writeString(folder.resolve("next"), places),
                            folder.resolve("places"),
                            StandardCopyOption.ATOMIC_MOVE);
                }
            }
            assertThat(all).allSatisfy(data -> assertThat(data.read()).isEqualTo(plain));
        }
    }

    static void awaitPlaces(Path folder, String pattern) {
        Path file = folder.resolve("places");
        Waits.until(() -> Files.exists(file) && Files.readString(file).matches(pattern));
    }
}
