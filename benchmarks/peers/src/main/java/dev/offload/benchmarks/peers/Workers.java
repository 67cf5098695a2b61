package dev.offload.benchmarks.peers;

import dev.offload.benchmarks.loops.Subject;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The worker processes of a peer: JVMs with the submitter's flags. They end with its namespace. */
final class Workers {
    static final String ARGUMENT = "worker";

    private final List<String> command = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();

    /** Starts them, so that they boot while the submitter does. */
    Workers(Class<?> main) throws IOException {
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), ARGUMENT));
        fill();
    }

    /** A system's own threads would keep a submitter that has failed alive. */
    static void haltIfMainThrows() {
        Thread.currentThread().setUncaughtExceptionHandler((main, failure) -> {
            main.getThreadGroup().uncaughtException(main, failure);
            Runtime.getRuntime().halt(1);
        });
    }

    void fill() throws IOException {
        processes.removeIf(process -> !process.isAlive());
        while (processes.size() < Subject.WORKERS) {
            processes.add(new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                    .start());
        }
    }

    void requireAlive() {
        for (Process process : processes) {
            if (!process.isAlive()) {
                throw new IllegalStateException("a worker ended with status " + process.exitValue());
            }
        }
    }
}
