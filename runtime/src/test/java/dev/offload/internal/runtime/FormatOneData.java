package dev.offload.internal.runtime;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.run.model.JournalCursor;
import dev.offload.internal.runtime.client.HostRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * The program that made {@code format-1-data.zip} and, with records of the bytes that moved, {@code format-1-moves.zip}:
 * residents, a gang and a nested call. As for {@link FormatOne}, the names and arguments here must stay as they are, and
 * the zips must never be made again.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
final class FormatOneData {
    record State(Resident<double[]> field, Resident<List<String>> notes) {}

    private FormatOneData() {}

    @Offload
    static void add(@InOut double[] field, @In List<String> notes, double amount) {
        Probe.note("add " + amount);
        Arrays.setAll(field, i -> field[i] + amount * notes.size());
    }

    @Offload
    static double addTwice(TaskContext context, @InOut double[] counter) throws InterruptedException {
        if (context.lastSave(String.class).isEmpty()) {
            counter[0]++;
            context.save("once");
            Probe.stopAt("writer saved");
        }
        return ++counter[0];
    }

    @Offload
    @Gang(2)
    static String part(int[] values) {
        Probe.note("part");
        return Arrays.toString(values);
    }

    @Offload
    static List<String> parent(TaskContext context) throws InterruptedException {
        List<String> parts = FormatOneDataTasks.on(context)
                .part(Input.distributed(new int[] {1, 2, 3}, Distribution.block()))
                .join();
        Probe.stopAt("child done");
        return parts;
    }

    @Offload
    @Gang(value = 2, min = 1)
    static String iterate(TaskContext context) throws InterruptedException {
        GangMember gang = context.gang();
        int[] part = Distribution.blockCyclic(1)
                .indices(5, gang.index(), gang.size())
                .map(i -> gang.firstIteration() == 0 ? 10 * i : 0)
                .toArray();
        gang.register("x", part, Distribution.blockCyclic(1), 5);
        if (gang.firstIteration() == 0) {
            gang.beginIteration(6);
            gang.requestCheckpoint();
            gang.beginIteration(7);
            Probe.stopAt("gang saved");
        }
        return gang.firstIteration() + " " + Arrays.toString(part);
    }

    /** Returns what {@code main} read. */
    static double[] steps(OffloadRuntime runtime, State state) {
        FormatOneDataTasks.on(runtime).add(state.field(), state.notes(), 2).join();
        double[] read = state.field().read();
        FormatOneDataTasks.on(runtime).add(state.field(), state.notes(), 3).join();
        return read;
    }

    static List<Task<?>> unfinished(OffloadRuntime runtime) {
        FormatOneDataTasks tasks = FormatOneDataTasks.on(runtime);
        return List.of(tasks.addTwice(runtime.resident(new double[] {40})), tasks.parent(), tasks.iterate());
    }

    /** Writes the zip to the path in the first argument. */
    public static void main(String[] args) throws IOException {
        Path temp = Files.createTempDirectory("offload-");
        Path folder = temp.resolve("run");
        OffloadRuntime.Builder settings = OffloadRuntime.builder().hosts("n1:7").dir(folder);
        HostRuntime runtime =
                (HostRuntime) settings.checkpointInterval(Duration.ofHours(1)).start();
        State state = new State(runtime.resident(new double[] {0, 100}), runtime.resident(List.of("one")));
        FormatOneDataTasks.on(runtime).add(state.field(), state.notes(), 1);
        runtime.checkpoint(state);
        runtime.migrate(0, 1);
        runtime.order(new Order.Resize(6, true));
        // A writer that fails takes the only copy with it, which is then rebuilt.
        Resident<double[]> other = runtime.resident(new double[2]);
        CellsTasks.on(runtime).add(other, 1).join();
        WithRuntime.failureOf(CellsTasks.on(runtime).spoil(other, 1));
        CellsTasks.on(runtime).first(other).join();
        runtime.abandon();

        runtime =
                (HostRuntime) settings.checkpointInterval(Duration.ofMillis(1)).start();
        steps(runtime, runtime.restore(State.class).orElseThrow());
        long lastWriter = JournalCursor.readAll(folder).tasks.calledIds().max().orElseThrow();
        Probe.eventually().until(() -> StoredCopyRecords.hasOneOf(lastWriter, folder));
        unfinished(runtime);
        List.of("writer saved", "child done", "gang saved").forEach(Probe::awaitEvent);
        runtime.abandon();
        FormatOne.zip(folder, Path.of(args[0]));
        FileUtils.deleteDirectory(temp.toFile());
    }
}
