package dev.offload.internal.recovery;

/** What earlier starts of the host spent on a task. */
public record TaskHistory(int attempts, int retries, int deaths) {
    public static final TaskHistory NONE = new TaskHistory(0, 0, 0);
}
