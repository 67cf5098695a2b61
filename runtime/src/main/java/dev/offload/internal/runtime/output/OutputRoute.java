package dev.offload.internal.runtime.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.LaunchFolder.Pipe;
import dev.offload.internal.common.launch.OutputMessage;
import dev.offload.internal.common.launch.OutputMessage.Kind;
import dev.offload.internal.common.launch.SharedLines;
import dev.offload.internal.recovery.Payload;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where this host sends its ranks' output: to its supervisor, or without one to its own streams. The supervisor also
 * hears of checkpoints, to know which part of {@code main}'s output a later launch will write again. Safe for many threads.
 */
public final class OutputRoute {
    private static volatile @Nullable OutputRoute supervisor;

    /** Streams and not channels, which an interrupt of {@code main} would close. */
    private final OutputStream messages;

    private final InputStream answers;

    private static final class OwnStreams {
        static final SharedLines OUT = new SharedLines(new FileOutputStream(FileDescriptor.out));
        static final SharedLines ERR = new SharedLines(new FileOutputStream(FileDescriptor.err));
    }

    private OutputRoute(LaunchFolder launch, int host) throws IOException {
        messages = new FileOutputStream(launch.pipe(Pipe.MESSAGES, host).toFile());
        answers = new FileInputStream(launch.pipe(Pipe.ANSWERS, host).toFile());
    }

    public static void useSupervisor(LaunchFolder launch, int host) throws IOException {
        supervisor = new OutputRoute(launch, host);
    }

    /** Before the checkpoint is in the journal. {@code live} is the runtime's folder of that name. */
    public static void onCheckpoint(Path live, Payload state) {
        if (supervisor != null) {
            send(new OutputMessage(Kind.CHECKPOINT, nameOf(live, state)));
        }
    }

    public static void onRestore(Path live, @Nullable Payload state) {
        if (supervisor != null) {
            send(new OutputMessage(Kind.RESTORE, state == null ? 0 : nameOf(live, state)));
        }
    }

    /** Waits while the reader of the run's output is behind. */
    public static void send(OutputMessage message) {
        OutputRoute route = supervisor;
        try {
            if (route != null) {
                route.toSupervisor(message);
            } else {
                message.applyTo(OwnStreams.OUT, OwnStreams.ERR, message.subject());
            }
        } catch (IOException launcherIsGone) {
            // The supervisor's cleaner or the watchdog ends this host.
        }
    }

    private synchronized void toSupervisor(OutputMessage message) throws IOException {
        messages.write(message.toBytes());
        if (message.kind().isAnswered()) {
            var unused = answers.read();
        }
    }

    /** Two runtimes may have equal states, but not one folder. */
    private static long nameOf(Path live, Payload state) {
        List<byte[]> parts = new ArrayList<>(state.chunks());
        parts.add(String.valueOf(live.getParent()).getBytes(UTF_8));
        return OutputMessage.hash(parts);
    }
}
