package dev.offload.internal.cli.progress;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where this process's standard output and error lead. Java 17 can tell that only of input and output together. */
final class Streams {
    private final String out = targetOf(1);
    private final String err = targetOf(2);

    /** Not with output in a pipe: its reader, such as tee or less, may write to the same terminal unseen. */
    boolean allowRedrawing() {
        return isTerminal(err)
                && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb")
                && !out.matches("(pipe|socket):.*");
    }

    boolean areJoined() {
        return out.equals(err) || (isTerminal(out) && isTerminal(err));
    }

    /** Whether the terminal belongs to another job now, such as the shell with its prompt. */
    static boolean isInBackground() {
        try {
            String stat = new String(Files.readAllBytes(Path.of("/proc/self/stat")), UTF_8);
            String[] afterName = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 7);
            String ownGroup = afterName[2];
            String foregroundGroup = afterName[5];
            return Integer.parseInt(foregroundGroup) > 0 && !foregroundGroup.equals(ownGroup);
        } catch (IOException e) {
            return false;
        }
    }

    private static boolean isTerminal(String target) {
        return target.matches("/dev/(pts/|tty).*");
    }

    private static String targetOf(int descriptor) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor))
                    .toString();
        } catch (IOException closed) {
            return "";
        }
    }
}
