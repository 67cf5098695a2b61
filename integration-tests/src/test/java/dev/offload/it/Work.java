package dev.offload.it;

import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.internal.launcher.os.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Tasks that several tests use. */
final class Work {
    private Work() {}

    record Place(long pid, int rank, String node, int attempt) {}

    @Offload
    static int square(int x) {
        return x * x;
    }

    @Offload(maxRankDeaths = 1000)
    static long[] scramble(int salt, long[] values) {
        long[] scrambled = new long[values.length];
        for (int i = 0; i < values.length; i++) {
            scrambled[i] = values[i] * 31 + salt;
        }
        return scrambled;
    }

    @Offload
    static Place where(TaskContext context) {
        return new Place(ProcessHandle.current().pid(), context.rank(), context.node(), context.attempt());
    }

    /** Leaves a file named after its process in the folder, and waits for a file named "go". */
    @Offload(maxRankDeaths = 1000)
    static Place waitForGo(TaskContext context, Path folder, int unused) throws IOException {
        Files.writeString(folder.resolve("pid-" + ProcessHandle.current().pid() + "-" + context.rank()), "");
        Waits.until(() -> Files.exists(folder.resolve("go")));
        return where(context);
    }

    static List<ProcessHandle> waitingIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("pid-"))
                    .flatMap(name -> ProcessHandle.of(Long.parseLong(name.split("-", 0)[1])).stream())
                    .filter(Processes::isRunning)
                    .toList();
        }
    }

    static void go(Path folder) throws IOException {
        Files.writeString(folder.resolve("go"), "");
    }

    static long[] values(int seed, int count) {
        return new SplittableRandom(seed).longs(count).toArray();
    }
}
