package dev.offload.internal.launcher.mpiexec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.nodes.SlurmJob;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A job step that does nothing but report signals. Slurm announces a preemption, and sends a {@code --signal} without
 * {@code B:}, only to a job's steps, and the supervisor is not one.
 */
public final class SlurmSignalStep implements AutoCloseable {
    /** It ends with its standard input, and so with the supervisor. */
    private static final String SCRIPT = "trap 'echo signalled; exit 0' TERM USR1 USR2; read -r; exit 0";

    private static final long LEAVING_SECONDS = 2;

    private @Nullable Process srun;
    private volatile boolean closed;

    /** {@code onFailure} is told why, if the step cannot start or ends by itself. */
    public SlurmSignalStep(SlurmJob job, Runnable onSignal, Consumer<String> onFailure) {
        List<String> command = new ArrayList<>(
                List.of("srun", "--job-name=offload-signals", "--nodes=1", "--ntasks=1", "--mpi=none", "--quiet"));
        // The run survives the loss of any other node.
        job.ownNode().ifPresent(node -> command.add("--nodelist=" + node));
        command.addAll(List.of("bash", "-c", SCRIPT));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        job.steps().withoutGpus().applyTo(builder.environment());
        try {
            Process started = builder.start();
            srun = started;
            Thread listener = new Thread(() -> listen(started, onSignal, onFailure), "offload-slurm-signals");
            listener.setDaemon(true);
            listener.start();
        } catch (IOException e) {
            onFailure.accept(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        closed = true;
        if (srun != null) {
            IOUtils.closeQuietly(srun.getOutputStream());
            srun.onExit()
                    .completeOnTimeout(srun, LEAVING_SECONDS, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }

    private void listen(Process step, Runnable onSignal, Consumer<String> onFailure) {
        String last = "it has ended";
        try (BufferedReader lines = step.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.endsWith("signalled")) {
                    onSignal.run();
                    return;
                }
                last = line;
            }
        } catch (IOException e) {
            last = e.toString();
        }
        if (!closed) {
            onFailure.accept(last);
        }
    }
}
