package dev.offload.testkit;

/** A run that is about to start. */
public interface Program {
    /** Adds a fault, in the syntax of {@code offload run --fault}. */
    Program fault(String spec);

    /** Sets a setting, such as {@code set("transport", "one-sided")}. */
    Program set(String name, Object value);

    /** Adds a flag for the host's JVM. In-process runs ignore it. */
    Program jvmFlag(String flag);

    /** Expects Offload to report a warning or an error that has this text in it. */
    Program expectNotice(String text);

    /** Starts the run in the background. */
    Run start();

    /** Starts the run, and waits for its end. */
    default Run run() {
        Run run = start();
        run.awaitStatus();
        return run;
    }
}
