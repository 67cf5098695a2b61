package dev.offload.examples.wave;

import java.io.IOException;
import java.util.Arrays;

/** Lets a task kill its rank, and find out first whether the host would die with it. */
public final class ThisProcess {
    private ThisProcess() {}

    /**
     * True in a task only if ranks are threads of the host. It is no argument, as the host's pid would be, because
     * arguments must be the same when {@code main} runs again.
     */
    static boolean isHost() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .anyMatch(frame -> frame.getClassName().equals(WaveDemo.class.getName()));
    }

    /** Sends a real SIGKILL. It takes a shell, because Java refuses to destroy its own process. */
    public static void kill() {
        String command = "kill -KILL " + ProcessHandle.current().pid();
        try {
            int status = new ProcessBuilder("sh", "-c", command).start().waitFor();
            throw new IllegalStateException("this process outlived `" + command + "`, which exited with " + status);
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException("could not run `" + command + "`. Try --no-kill.", e);
        }
    }
}
