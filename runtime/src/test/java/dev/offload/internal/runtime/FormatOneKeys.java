package dev.offload.internal.runtime;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.internal.runtime.client.HostRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;

/**
 * The program that made {@code format-1-keys.zip} with the first release: calls whose keys or seeds format 2 makes another
 * way. As for {@link FormatOne}, the names and arguments here must stay as they are, and the zip must never be made again.
 */
final class FormatOneKeys {
    static final class Model {
        static final Model NONE = new Model();

        double value = 2;
        transient double gain = 10;
    }

    record Read(String reference, Set<TimeUnit> units) {}

    private FormatOneKeys() {}

    @Offload
    static String take(String name, Object value) {
        Probe.note(name);
        return name;
    }

    @Offload
    static void count(@InOut Map<String, Integer> counts) {
        Probe.note("count");
        counts.merge("one", 1, Integer::sum);
    }

    @Offload
    static String show(@In Map<String, Integer> counts) {
        Probe.note("show");
        return new TreeMap<>(counts).toString();
    }

    @Offload
    @Gang(2)
    static double sum(double[] part) {
        Probe.note("sum");
        return Arrays.stream(part).sum();
    }

    @Offload(keepResult = false)
    static long seed(TaskContext context) {
        return context.seed();
    }

    @Offload
    @Gang(2)
    static long memberSeed(TaskContext context) throws InterruptedException {
        Probe.stopAt("member " + context.gang().index());
        return context.seed();
    }

    @Offload
    static String parent(TaskContext context) throws InterruptedException {
        String name = FormatOneKeysTasks.on(context).take("child", sizes()).join();
        Probe.stopAt("child done");
        return name;
    }

    static List<Object> finished(OffloadRuntime runtime) {
        FormatOneKeysTasks tasks = FormatOneKeysTasks.on(runtime);
        String reference = "acgt".repeat(1000);
        Map<String, Object> values = new TreeMap<>(Map.of(
                "map", sizes(),
                "keys", sizes().keySet(),
                "values", sizes().values(),
                "set", Set.of("a", "b", "c"),
                "transient", new Model(),
                "constant", Model.NONE,
                "path", Path.of("no/such/file"),
                "shared",
                        List.of(
                                new Read(reference, new HashSet<>(List.of(TimeUnit.values()))),
                                new Read(reference, Set.of()))));
        List<Object> results = new ArrayList<>();
        values.forEach((name, value) -> results.add(tasks.take(name, value).join()));
        results.add(
                tasks.take(Input.of("dependant"), tasks.take("input", sizes())).join());
        Resident<Map<String, Integer>> counts = runtime.resident(sizes());
        tasks.count(counts).join();
        results.add(tasks.show(counts).join());
        results.add(tasks.sum(Input.distributed(new double[] {1, 2, 3}, Distribution.block()))
                .join());
        results.add(tasks.sum(Input.distributed(new double[] {1, 2, 3}, Distribution.blockCyclic(1)))
                .join());
        results.add(tasks.sum(Input.distributed(new double[] {1, 2, 3}, Distribution.replicated()))
                .join());
        results.add(tasks.seed().join());
        return results;
    }

    static List<Task<?>> unfinished(OffloadRuntime runtime) {
        return List.of(
                FormatOneKeysTasks.on(runtime).memberSeed(),
                FormatOneKeysTasks.on(runtime).parent());
    }

    private static Map<String, Integer> sizes() {
        return new HashMap<>(Map.of("one", 1, "two", 2, "three", 3, "four", 4));
    }

    /** Writes the zip to the path in the first argument, and prints the results. */
    public static void main(String[] args) throws IOException {
        Path temp = Files.createTempDirectory("offload-");
        Path folder = temp.resolve("run");
        HostRuntime runtime =
                (HostRuntime) OffloadRuntime.builder().ranks(4).dir(folder).start();
        System.out.println(finished(runtime));
        List<Task<?>> unfinished = unfinished(runtime);
        List.of("member 0", "member 1", "child done").forEach(Probe::awaitEvent);
        runtime.abandon();
        System.out.println(unfinished);
        FormatOne.zip(folder, Path.of(args[0]));
        FileUtils.deleteDirectory(temp.toFile());
    }
}
