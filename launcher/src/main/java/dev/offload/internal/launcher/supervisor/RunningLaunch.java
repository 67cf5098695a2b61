package dev.offload.internal.launcher.supervisor;

import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.LaunchFolder.Fact;
import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.launcher.os.Processes;
import dev.offload.internal.launcher.streams.ByteSink;
import dev.offload.internal.launcher.streams.MpiexecOutput;
import dev.offload.internal.launcher.workspace.Workspace;
import dev.offload.internal.settings.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One mpiexec and its hosts, watched until they end or have to be ended. */
final class RunningLaunch {
    /** The program's own end, with its status; or a reason to launch again; or a problem that no launch would mend. */
    record End(
            int status,
            @Nullable String relaunchReason,
            List<String> lostNodes,
            @Nullable String problem) {
        static End forGood(int status, String problem) {
            return new End(status, null, List.of(), problem);
        }
    }

    private static final long POLL_MILLIS = 50;
    private static final int POLLS_A_SECOND = 20;

    /** While nothing is being timed, only one poll in so many is made, or an idle run would pay for them. */
    private static final int CALM_STEP = 5;
    /** Counted in polls, not by the clock, so that a pause of this process is not held against the others. */
    private static final int POLLS_AFTER_HOST = 60;

    private static final int POLLS_FOR_LEAVING = 40;
    /** After a suspension: a journal's last copy to a busy file server may take a while. */
    private static final int POLLS_FOR_CLOSING = 160;

    private static final Pattern LOST_DAEMON = Pattern.compile("Remote daemon\\s*: .* on node (\\S+)");

    private final LaunchFolder launch;
    private final int hostCount;
    private final Consumer<ProcessHandle> askToLeave;
    private final Workspace workspace;
    private final Process mpiexec;
    private final MpiexecOutput output;
    private final Set<ProcessHandle> children = ConcurrentHashMap.newKeySet();
    private boolean hookBlocks;
    private volatile boolean aborted;
    private volatile int pollsForLeaving = POLLS_FOR_LEAVING;

    RunningLaunch(
            ProcessBuilder command,
            int hostCount,
            Consumer<ProcessHandle> askToLeave,
            Workspace workspace,
            ByteSink errors)
            throws IOException {
        this.hostCount = hostCount;
        this.askToLeave = askToLeave;
        this.workspace = workspace;
        launch = workspace.launch();
        launch.forget(
                Fact.HOST_PID,
                Fact.HOST_STARTED,
                Fact.FOLLOWED,
                Fact.PROGRESS,
                Fact.ORDERLY_EXIT,
                Fact.RELAUNCH_REASON,
                Fact.UNFIT_NODE,
                Fact.EXIT_STATUS);
        mpiexec = command.redirectErrorStream(true).start();
        workspace.setCurrentMpiexec(Optional.of(mpiexec.pid()));
        output = new MpiexecOutput(mpiexec.getInputStream(), errors);
    }

    ProcessHandle mpiexec() {
        return mpiexec.toHandle();
    }

    End await(Duration stallLimit, Duration startLimit) throws InterruptedException {
        String hang = watch(stallLimit.toMillis() / POLL_MILLIS, startLimit.toMillis() / POLL_MILLIS);
        boolean died = !mpiexec.isAlive() && ExitStatus.isSignal(mpiexec.exitValue());
        // Read first: a host that is killed here has not died by itself.
        HostExits exits = exits();
        Optional<Integer> status = exits.status();
        endAll();
        output.awaitEnd();
        if (hookBlocks) {
            return End.forGood(
                    1,
                    "the program has ended, but a shutdown hook of it did not return within "
                            + Durations.format(startLimit)
                            + ", so the host was killed. If the hook needs longer, raise --start-timeout.");
        }
        if (exits.ranOutOfMemory()) {
            return End.forGood(
                    ExitStatus.RESUMABLE,
                    "the host ran out of memory, and would again if it were launched again. Resume the run with a"
                            + " larger heap, as in --jvm-flag=-Xmx8g.");
        }
        List<String> lostNodes = LOST_DAEMON
                .matcher(output.tail())
                .results()
                .map(node -> NodeNames.plain(node.group(1)))
                .distinct()
                .toList();
        boolean succeeded = status.equals(Optional.of(0));
        String reason;
        if (hang != null || (died && status.isEmpty())) {
            reason = hang != null ? hang : "mpiexec died (" + ExitStatus.describe(mpiexec.exitValue()) + ")";
        } else if (!succeeded && !lostNodes.isEmpty()) {
            reason = "a node was lost";
        } else {
            reason = status.isPresent()
                    ? exits.relaunchReason().orElse(null)
                    : "mpiexec " + (launch.has(Fact.HOST_PID) ? "ended" : "could not start") + " the host";
        }
        return new End(status.orElse(1), reason, lostNodes, null);
    }

    /** For any thread. Lets the program's shutdown hooks run, for a moment. */
    void abort() {
        aborted = true;
        output.mute();
        hosts().forEach(askToLeave);
    }

    /** Ends the hosts together, once all have saved: the end of one would end the others. */
    private void endIfSaved(long suspendedPolls) {
        long graceMillis = launch.read(Fact.GRACE_MILLIS).stream()
                .mapToLong(Long::parseLong)
                .max()
                .orElse(0);
        if (launch.read(Fact.SAVED).size() == hostCount
                || suspendedPolls > graceMillis / POLL_MILLIS + POLLS_AFTER_HOST) {
            pollsForLeaving = POLLS_FOR_CLOSING;
            abort();
        }
    }

    private HostExits exits() {
        return new HostExits(launch, hostCount);
    }

    /** Returns how mpiexec hangs, if it does, and if that may have cost the program's work. */
    private @Nullable String watch(long stallPolls, long startPolls) throws InterruptedException {
        long stopped = 0;
        long afterHost = 0;
        long afterAbort = 0;
        long suspended = 0;
        long exiting = 0;
        boolean started = false;
        int step = 1;
        for (long poll = 0; !mpiexec.waitFor(step * POLL_MILLIS, TimeUnit.MILLISECONDS); poll += step) {
            if (poll % POLLS_A_SECOND == 0 || aborted) {
                rememberChildren();
            }
            if (!aborted && launch.has(Fact.SUSPEND)) {
                endIfSaved(++suspended);
            }
            started = started || launch.has(Fact.HOST_PID);
            stopped = isStopped() ? stopped + 1 : 0;
            afterHost = exits().endTheLaunch() ? afterHost + 1 : 0;
            afterAbort += aborted ? 1 : 0;
            exiting = !aborted && exits().areAllExiting() ? exiting + 1 : 0;
            if (exiting > startPolls) {
                hookBlocks = true;
                break;
            }
            if (stopped > stallPolls || (!started && poll > startPolls)) {
                return started ? "mpiexec hangs" : "mpiexec did not start the host in time";
            }
            if ((afterHost > POLLS_AFTER_HOST && stopped == 0) || afterAbort > pollsForLeaving) {
                break;
            }
            boolean calm = started && stopped + afterHost + afterAbort + suspended + exiting == 0;
            step = calm && poll % CALM_STEP == 0 ? CALM_STEP : 1;
        }
        return null;
    }

    /** Once mpiexec is dead, nothing says whose children they were. */
    private void rememberChildren() {
        mpiexec.descendants().forEach(children::add);
        // A keeper adopts the store that its rank has started, which is the next launch's too.
        children.removeIf(child -> !child.isAlive() || StoreProcesses.includes(child));
    }

    private void endAll() throws InterruptedException {
        if (mpiexec.isAlive()) {
            rememberChildren();
            mpiexec.toHandle().destroyForcibly();
        }
        if (!exits().areAllIn()) {
            hosts().forEach(host -> {
                host.descendants().forEach(ProcessHandle::destroyForcibly);
                host.destroyForcibly();
                children.add(host);
            });
        }
        // The keepers see the host go, and end their ranks and those ranks' children in good order.
        for (int poll = 0; poll < POLLS_FOR_LEAVING / 2 && children.stream().anyMatch(Processes::isRunning); poll++) {
            Thread.sleep(POLL_MILLIS);
        }
        children.forEach(ProcessHandle::destroyForcibly);
        mpiexec.waitFor();
        workspace.setCurrentMpiexec(Optional.empty());
    }

    private Stream<ProcessHandle> hosts() {
        return launch.read(Fact.HOST_PID).stream().flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)).stream());
    }

    private boolean isStopped() {
        return Processes.stateOf(mpiexec.toHandle()) == 'T';
    }
}
