package dev.offload.internal.cli.inspect;

import dev.offload.internal.cli.inspect.export.ChromeTrace;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code offload trace}. */
@Command(
        name = "trace",
        description = "Write a run's timeline as a Chrome trace, for Perfetto, by default NAME-trace.json.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TraceCommand implements Callable<Integer> {
    @Mixin
    Export export;

    @Override
    public Integer call() throws IOException {
        return export.write("-trace.json", run -> {}, ChromeTrace::write);
    }
}
