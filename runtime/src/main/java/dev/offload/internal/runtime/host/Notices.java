package dev.offload.internal.runtime.host;

import dev.offload.internal.launch.LaunchFolder;
import org.jspecify.annotations.Nullable;

/** The lines that the runtime itself prints. They go to standard error, and to the launcher if there is one. */
public final class Notices {
    private final @Nullable LaunchFolder launch;

    public Notices(@Nullable LaunchFolder launch) {
        this.launch = launch;
    }

    public void note(String text) {
        tell("note", text);
    }

    public void loss(String text) {
        tell("loss", text);
    }

    public void warn(String text) {
        tell("warning", "warning: " + text);
    }

    public void error(String text) {
        tell("error", text);
    }

    private void tell(String level, String text) {
        System.err.println("offload: " + text);
        if (launch != null) {
            launch.add(LaunchFolder.Fact.NOTICES, level + " " + text);
        }
    }
}
