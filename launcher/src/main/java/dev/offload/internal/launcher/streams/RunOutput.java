package dev.offload.internal.launcher.streams;

import dev.offload.internal.common.launch.CrashReport;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.launch.OutputMessage;
import dev.offload.internal.common.launch.SharedLines;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.launcher.os.StandardStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/** The command's standard output and error, into which go those of all hosts, ranks and launches, and mpiexec's. */
public final class RunOutput implements AutoCloseable {
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    private static final String MPIEXEC = "mpiexec";
    private static final String SUPERVISOR = "supervisor";
    /** How long a run that is being ended waits for its reader. */
    private static final long ABORT_MILLIS = 500;

    private final LaunchFolder launch;
    private final List<Integer> hosts;
    private final SharedLines out;
    private final SharedLines err;
    private final BiConsumer<String, Integer> onFailure;
    private final List<RepeatFilter> filters = new ArrayList<>();
    private final List<CrashReport> crashes = new ArrayList<>();
    private final List<HostPipes> pipes = new ArrayList<>();
    private volatile boolean failed;
    private volatile boolean aborted;

    /**
     * The two streams may be the same.
     *
     * @param onFailure told why output is being lost, and the exit status for that
     */
    public RunOutput(
            LaunchFolder launch,
            RunRequest request,
            PrintStream stdout,
            PrintStream stderr,
            BiConsumer<String, Integer> onFailure)
            throws IOException {
        this.launch = launch;
        this.onFailure = onFailure;
        hosts = IntStream.range(0, request.hostProcesses).boxed().toList();
        out = new SharedLines(checked(stdout, request.writesToPipe));
        err = stderr.equals(stdout) ? out : new SharedLines(stderr);
        boolean showsPrompts = request.readsTerminal() && StandardStream.OUTPUT.isTerminal();
        for (Integer host : hosts) {
            crashes.add(new CrashReport());
            filters.add(new RepeatFilter(
                    launch.path().resolve("written-" + host),
                    showsPrompts,
                    (bytes, length) -> out.writeAtOnce(host, bytes, length),
                    () -> tellOfDifference(host)));
        }
    }

    /** Once the launch's pipes are made. */
    public void beginLaunch() throws IOException {
        for (int host : hosts) {
            pipes.add(new HostPipes(launch, host, this));
        }
    }

    /** Once the hosts are dead. Returns when all that they wrote has been taken. */
    public void endLaunch() throws InterruptedException {
        List<HostPipes> ended = List.copyOf(pipes);
        pipes.clear();
        await(() -> {
            for (HostPipes host : ended) {
                host.close();
            }
            err.finish(List.of(MPIEXEC));
        });
    }

    public void prepareRelaunch() throws InterruptedException {
        await(() -> {
            for (int host : hosts) {
                releaseHeld(host, true);
                filters.get(host).startOver();
            }
            if (!err.equals(out)) {
                err.finish(hosts);
            }
        });
    }

    public void finish(int status) throws InterruptedException {
        await(() -> {
            boolean cutShort = status == ExitStatus.RESUMABLE || status == ExitStatus.SUSPENDED;
            for (int host : hosts) {
                releaseHeld(host, cutShort);
                if (!cutShort) {
                    filters.get(host).finish(status == 0);
                }
            }
            out.finish(hosts);
            err.finish(hosts);
        });
    }

    /** For any thread. What the run's processes say of each other's ends is no news. */
    public void abort() {
        aborted = true;
    }

    boolean hasFailed() {
        return failed;
    }

    @Override
    public void close() {
        filters.forEach(IOUtils::closeQuietly);
    }

    ByteSink outOf(int host) {
        return (bytes, length) -> attempt(() -> {
            synchronized (crashes.get(host)) {
                byte[] clear = crashes.get(host).filter(bytes, length);
                filters.get(host).write(clear, clear.length);
            }
        });
    }

    ByteSink errOf(int host) {
        return errors((bytes, length) -> err.writeAtOnce(host, bytes, length));
    }

    public ByteSink ofMpiexec() {
        return errors((bytes, length) -> err.writeWhenWhole(MPIEXEC, bytes, length));
    }

    void onRank(OutputMessage message, Object rank) {
        attempt(() -> message.applyTo(out, err, rank));
    }

    void onCheckpoint(OutputMessage message, int host) {
        attempt(() -> releaseHeld(host, false));
        if (message.kind() == OutputMessage.Kind.RESTORE) {
            attempt(() -> filters.get(host).onRestore(message.subject()));
        } else {
            attempt(() -> filters.get(host).onCheckpoint(message.subject()));
        }
    }

    Thread start(Work work) {
        Thread thread = new Thread(() -> run(work), "offload-output");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private void releaseHeld(int host, boolean died) throws IOException {
        CrashReport crash = crashes.get(host);
        synchronized (crash) {
            ByteSink target = died && crash.isRecognized() ? errOf(host) : filters.get(host)::write;
            byte[] held = crash.release();
            target.accept(held, held.length);
        }
    }

    /** On another thread, because a write to a reader that has stopped cannot be interrupted. */
    private void await(Work work) throws InterruptedException {
        Thread thread = start(work);
        boolean last;
        do {
            last = aborted;
            thread.join(ABORT_MILLIS);
        } while (thread.isAlive() && !last);
    }

    private ByteSink errors(ByteSink target) {
        return (bytes, length) -> attempt(() -> target.accept(bytes, aborted ? 0 : length));
    }

    /** After a failure the pipes are still emptied, so that no process is stuck as it leaves. */
    private void attempt(Work work) {
        if (!failed) {
            run(work);
        }
    }

    private void run(Work work) {
        try {
            work.run();
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            fail(
                    "the program's output cannot be passed on through " + launch.path() + " (" + e
                            + "). Make room there, or name another folder in TMPDIR",
                    ExitStatus.IO_ERROR);
        }
    }

    private synchronized void fail(String reason, int status) {
        if (!failed) {
            failed = true;
            onFailure.accept(reason, status);
        }
    }

    private void tellOfDifference(int host) {
        Notice notice = Notice.note("since it was launched again, " + (hosts.size() == 1 ? "main" : "host " + host)
                + " prints other lines than before, or in another order. Standard output keeps the old ones, and"
                + " gains those that are new.");
        notice.recordIn(launch);
        byte[] line = (notice.line() + "\n").getBytes(Charset.defaultCharset());
        attempt(() -> err.writeWhenWhole(SUPERVISOR, line, line.length));
    }

    /** A print stream keeps its errors to itself. */
    private OutputStream checked(PrintStream stdout, boolean isPipe) {
        return new OutputStream() {
            @Override
            public void write(int oneByte) {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                if (!failed) {
                    stdout.write(bytes, offset, length);
                }
                if (stdout.checkError() && isPipe) {
                    fail("the reader of standard output has left", ExitStatus.BROKEN_PIPE);
                } else if (stdout.checkError()) {
                    fail("standard output cannot be written. See whether its disk is full", ExitStatus.IO_ERROR);
                }
            }
        };
    }
}
