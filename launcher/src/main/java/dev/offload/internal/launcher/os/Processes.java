package dev.offload.internal.launcher.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What Linux knows of a process and Java does not. */
public final class Processes {
    private static final char GONE = 'X';
    private static final int OWN_GROUP = 2;
    private static final int FOREGROUND_GROUP = 5;

    private Processes() {}

    /** Unlike {@code isAlive}, false for an orphan that has ended and that nobody has collected yet. */
    public static boolean isRunning(ProcessHandle process) {
        char state = stateOf(process);
        return process.isAlive() && state != 'Z' && state != GONE;
    }

    /** Whether this process's terminal belongs to another job now, such as the shell with its prompt. */
    public static boolean isInBackground() {
        List<String> stat = statOf(ProcessHandle.current());
        return stat.size() > FOREGROUND_GROUP
                && Integer.parseInt(stat.get(FOREGROUND_GROUP)) > 0
                && !stat.get(FOREGROUND_GROUP).equals(stat.get(OWN_GROUP));
    }

    /** The state's letter in proc(5). */
    public static char stateOf(ProcessHandle process) {
        List<String> stat = statOf(process);
        return stat.isEmpty() ? GONE : stat.get(0).charAt(0);
    }

    /** The fields after the name, which may itself hold spaces. Empty if the process is gone. */
    private static List<String> statOf(ProcessHandle process) {
        try {
            String stat = new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/stat")), UTF_8);
            return stat.isEmpty()
                    ? List.of()
                    : List.of(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1));
        } catch (IOException e) {
            return List.of();
        }
    }
}
