package dev.offload.internal.cli.progress;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.launcher.os.Processes;
import dev.offload.internal.launcher.os.StandardStream;
import dev.offload.internal.launcher.supervisor.Supervisor;
import dev.offload.internal.launcher.supervisor.Tallies;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows a run's progress on standard error while it goes on, and a summary when it has ended. */
public final class ProgressDisplay {
    private static final long TERMINAL_TICK_MILLIS = 250;

    /** Lines come far less often, but the forecast needs to see the pace. */
    private static final long PLAIN_TICK_MILLIS = 1000;

    private final Screen screen = new Screen(System.err);
    private final long startNanos = System.nanoTime();

    /** For the program's standard output. */
    public PrintStream out() {
        return StandardStream.OUTPUT.isJoinedWith(StandardStream.ERROR) ? screen.share(System.out) : System.out;
    }

    /** For the program's standard error, and the supervisor's. */
    public PrintStream err() {
        return screen.share(System.err);
    }

    /** Runs a supervisor that writes to {@link #out} and {@link #err}, and returns its status. */
    public int run(Supervisor supervisor) throws IOException, InterruptedException {
        Tallies tallies = supervisor.keepTallies();
        CountDownLatch ended = new CountDownLatch(1);
        Thread ticks = Daemons.start("offload-progress", () -> tickUntil(ended, tallies));
        int status;
        try {
            status = supervisor.run();
        } finally {
            ended.countDown();
            ticks.join();
            screen.draw("");
        }
        tallies.read()
                .map(progress -> Wording.summary(progress, Notice.recordedIn(supervisor.launchFolder()), seconds()))
                .orElse(List.of())
                .forEach(text -> screen.printLine(Notice.note(text).line()));
        return status;
    }

    private void tickUntil(CountDownLatch ended, Tallies tallies) {
        boolean redraws = canRedraw();
        Ticker ticker = new Ticker(screen, redraws);
        try {
            while (!ended.await(redraws ? TERMINAL_TICK_MILLIS : PLAIN_TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                tallies.read().ifPresent(progress -> ticker.onTick(progress, seconds(), Processes::isInBackground));
            }
        } catch (IOException | InterruptedException e) {
            screen.printLine(Notice.warning("progress is no longer shown: " + e).line());
        }
    }

    /** Not with output in a pipe: its reader, such as tee or less, may write to the same terminal unseen. */
    private static boolean canRedraw() {
        return StandardStream.ERROR.isTerminal()
                && !System.getenv().getOrDefault("TERM", "dumb").equals("dumb")
                && !StandardStream.OUTPUT.isPipe();
    }

    private double seconds() {
        return (double) (System.nanoTime() - startNanos) / 1e9;
    }
}
