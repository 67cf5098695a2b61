package dev.offload.internal.launch;

/** A process's exit status as a shell reports it. */
public final class ExitStatus {
    private ExitStatus() {}

    public static String describe(int status) {
        return status > 128 && status <= 192 ? "signal " + (status - 128) : "exit status " + status;
    }
}
