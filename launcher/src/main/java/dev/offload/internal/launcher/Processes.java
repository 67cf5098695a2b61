package dev.offload.internal.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux knows of a process and Java does not. */
public final class Processes {
    private static final char GONE = 'X';

    private Processes() {}

    /** Unlike {@code isAlive}, false for an orphan that has ended and that nobody has collected yet. */
    public static boolean isRunning(ProcessHandle process) {
        char state = stateOf(process);
        return process.isAlive() && state != 'Z' && state != GONE;
    }

    /** The state's letter in proc(5). */
    static char stateOf(ProcessHandle process) {
        try {
            String stat = new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/stat")), UTF_8);
            return stat.isEmpty() ? GONE : stat.charAt(stat.lastIndexOf(')') + 2);
        } catch (IOException e) {
            return GONE;
        }
    }
}
