package dev.offload.examples.wave;

import java.io.IOException;

/** Lets a task kill its rank, and find out first whether the host would die with it. */
public final class ThisProcess {
    /** Not a task's argument, as the host's pid would be: arguments must be the same when {@code main} runs again. */
    private static volatile boolean host;

    private ThisProcess() {}

    static void markAsHost() {
        host = true;
    }

    /** True in a task only if ranks are threads of the host. */
    static boolean isHost() {
        return host;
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
