package dev.offload.internal.cli.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceCommandTest {
    record Trace(List<Event> traceEvents) {}

    record Event(String ph, String name, int tid, long ts, long dur, Map<String, String> args) {}

    @TempDir
    Path temp;

    @Test
    void attemptsAreSlicesThatDoNotOverlapOnNamedThreads() throws IOException {
        Path file = temp.resolve("trace.json");
        Ran.expect(0, new TraceCommand(), EventfulRun.writeTo(temp.resolve("run")), "-o", file);
        List<Event> events =
                new Gson().fromJson(Files.readString(file), Trace.class).traceEvents();

        Map<Integer, String> threads = new HashMap<>();
        Map<Integer, Long> ends = new HashMap<>();
        for (Event event : events) {
            if (event.name().equals("thread_name")) {
                threads.put(event.tid(), event.args().get("name"));
            } else if (event.ph().equals("X")) {
                assertThat(event.ts()).isGreaterThanOrEqualTo(ends.getOrDefault(event.tid(), 0L));
                ends.put(event.tid(), event.ts() + event.dur());
            }
        }
        assertThat(events)
                .map(event -> threads.get(event.tid()) + ": " + event.name() + " " + event.ts() / 1000 + "+"
                        + event.dur() / 1000)
                .contains(
                        "rank 0 on n1: Survey.image 0+2000",
                        "rank 1 on n1: Survey.image (lost) 0+1000",
                        "rank 1 on n1: lost rank 1 on n1 (signal 9) 1000+0",
                        "host: resized to 3 ranks 5000+0",
                        "rank 0 on n1, parents 1: Shots.record 86402000+3000",
                        "rank 0 on n1: Jacobi.solve 86402500+2000",
                        "rank 1 on n1: Jacobi.solve 86402500+2000");
    }

    @Test
    void onlyItsOwnerCanReadTheFileEvenIfItWasThereBefore() throws IOException {
        Path run = ScriptedHost.finishedRun(temp.resolve("run"));
        Path file = temp.resolve("trace.json");
        for (int time = 0; time < 2; time++) {
            Ran.expect(0, new TraceCommand(), run, "-o", file);
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        }
    }

    @Test
    void aFileThatCannotBeWrittenIsNamed() throws IOException {
        Path file = temp.resolve("absent/trace.json");

        assertThat(Ran.expect(2, new TraceCommand(), ScriptedHost.finishedRun(temp.resolve("run")), "-o", file)
                        .err())
                .contains("cannot write " + file);
    }
}
