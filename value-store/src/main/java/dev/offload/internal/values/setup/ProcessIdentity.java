package dev.offload.internal.values.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A process, told apart from any other that has or had its number.
 *
 * @param kernel the boot of its machine, and its namespace of process numbers
 * @param start in ticks since that boot
 */
public record ProcessIdentity(String kernel, long pid, String start) {
    private static final int START_FIELD = 19;

    public static ProcessIdentity of(long pid) {
        return new ProcessIdentity(thisKernel(), pid, startOf(pid));
    }

    public boolean isVisible() {
        return !kernel.isEmpty() && !start.isEmpty() && kernel.equals(thisKernel());
    }

    public boolean isRunning() {
        return startOf(pid).equals(start);
    }

    private static String thisKernel() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException unknown) {
            return "";
        }
    }

    /** Empty if it has ended, collected or not. */
    private static String startOf(long pid) {
        try {
            String stat = new String(Files.readAllBytes(Path.of("/proc/" + pid + "/stat")), UTF_8);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
            return fields.length <= START_FIELD || fields[0].equals("Z") ? "" : fields[START_FIELD];
        } catch (IOException gone) {
            return "";
        }
    }
}
