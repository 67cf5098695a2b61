package dev.offload.internal.launcher.streams;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.LaunchFolder.Pipe;
import dev.offload.internal.common.launch.OutputMessage;
import dev.offload.internal.common.launch.OutputMessage.Kind;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.LinkedHashSet;
import java.util.Set;

/** The supervisor's ends of one host's pipes, for one launch: the host's own output, and its messages of its ranks'. */
final class HostPipes {
    private record Rank(int host, long number) {}

    private final int host;
    private final RunOutput output;
    private final PipePump out;
    private final PipePump err;
    private final RandomAccessFile messages;
    private final RandomAccessFile answers;
    private final Set<Long> ranks = new LinkedHashSet<>();
    private final Thread listener;

    HostPipes(LaunchFolder launch, int host, RunOutput output) throws IOException {
        this.host = host;
        this.output = output;
        out = new PipePump(launch.pipe(Pipe.OUT, host), output.outOf(host));
        err = new PipePump(launch.pipe(Pipe.ERR, host), output.errOf(host));
        messages = new RandomAccessFile(launch.pipe(Pipe.MESSAGES, host).toFile(), "rw");
        answers = new RandomAccessFile(launch.pipe(Pipe.ANSWERS, host).toFile(), "rw");
        output.start(out::copy);
        output.start(err::copy);
        listener = output.start(this::listen);
    }

    /** Once the host is dead. Waits as long as the reader needs. */
    void close() throws IOException, InterruptedException {
        try (messages;
                answers) {
            messages.write(new OutputMessage(Kind.LAST, 0).toBytes());
            listener.join();
            out.close();
            err.close();
        }
        for (long rank : ranks) {
            output.onRank(new OutputMessage(Kind.END, rank), new Rank(host, rank));
        }
    }

    private void listen() throws IOException {
        DataInputStream in = new DataInputStream(new BufferedInputStream(new FileInputStream(messages.getFD())));
        for (OutputMessage next = OutputMessage.readFrom(in);
                next.kind() != Kind.LAST;
                next = OutputMessage.readFrom(in)) {
            // What main wrote before it called a task comes before what the task writes.
            if (next.kind() != Kind.SETTLE) {
                (next.kind() == Kind.ERR ? err : out).catchUp();
            }
            if (next.kind() == Kind.CHECKPOINT || next.kind() == Kind.RESTORE) {
                output.onCheckpoint(next, host);
            } else {
                ranks.add(next.subject());
                output.onRank(next, new Rank(host, next.subject()));
            }
            if (next.kind() == Kind.END) {
                ranks.remove(next.subject());
            }
            // Or the journal would go past output that is lost.
            if (next.kind().isAnswered() && !output.hasFailed()) {
                answers.write(0);
            }
        }
    }
}
