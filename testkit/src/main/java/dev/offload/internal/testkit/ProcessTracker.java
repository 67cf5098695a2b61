package dev.offload.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.offload.internal.runtime.process.rank.RankMain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the processes that a test started, however far removed, by a variable that they all inherit. */
public final class ProcessTracker {
    private static final String VARIABLE = "OFFLOAD_TEST_ID";
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(5);

    private final String id = UUID.randomUUID().toString();

    public Map<String, String> variables() {
        return Map.of(VARIABLE, id);
    }

    public List<ProcessHandle> running() {
        return ProcessHandle.allProcesses()
                .filter(process -> read(process, "environ").contains(VARIABLE + "=" + id))
                .toList();
    }

    /** A keeper's script has the name of the main class only in its text, so this finds just the JVMs. */
    public List<ProcessHandle> ranks() {
        return running().stream()
                .filter(process -> read(process, "cmdline").contains(RankMain.class.getName()))
                .toList();
    }

    public void assertNoneLeft() {
        assertGone(this::running);
    }

    /** Kills those that do not go by themselves, so that one failure does not spoil later tests. */
    static void assertGone(Supplier<List<ProcessHandle>> processes) {
        try {
            await().atMost(TIME_TO_LEAVE)
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .dontCatchUncaughtExceptions()
                    .until(() -> processes.get().isEmpty());
        } catch (org.awaitility.core.ConditionTimeoutException e) {
            List<ProcessHandle> left = processes.get();
            String list = left.stream()
                    .map(process -> "\n  " + process.pid() + " "
                            + String.format("%.120s", read(process, "cmdline").replace('\0', ' ')))
                    .collect(Collectors.joining());
            left.forEach(ProcessHandle::destroyForcibly);
            throw new AssertionError("processes were left after the run:" + list);
        }
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc/" + process.pid(), file)), UTF_8);
        } catch (IOException goneOrAnotherUsers) {
            return "";
        }
    }
}
