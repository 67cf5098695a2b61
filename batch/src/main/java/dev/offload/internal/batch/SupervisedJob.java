package dev.offload.internal.batch;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.fault.FaultTally;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.launcher.supervisor.Supervisor;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.runtime.control.ControlClient;
import dev.offload.internal.runtime.control.NoHostException;
import dev.offload.internal.runtime.control.StandingOrders;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** One start of a job, under a supervisor in this process, whose cleaner ends the job if this process is killed. */
final class SupervisedJob {
    private static final long RETRY_MILLIS = 100;
    /** A host that is just closing refuses too, but only once. */
    private static final int REFUSALS_TO_BELIEVE = 3;

    private final JobSpec job;
    private final ControlClient client;
    private final PrintStream log;
    private final Supervisor supervisor;
    private final Consumer<JobRunner.Event> events;
    private final Thread thread;
    private boolean ended;

    /** Takes the log over. */
    SupervisedJob(JobSpec job, Path folder, Supervisor supervisor, PrintStream log, Consumer<JobRunner.Event> events) {
        this.job = job;
        this.client = new ControlClient(folder);
        this.supervisor = supervisor;
        this.log = log;
        this.events = events;
        thread = Daemons.create("offload-job-" + job.name(), this::supervise);
    }

    void start(Slots slots) {
        leaveForNextHost(new Order.Allot(slots.byNode()));
        thread.start();
    }

    void allot(Slots slots) {
        Order order = new Order.Allot(slots.byNode());
        leaveForNextHost(order);
        Daemons.start("offload-allot-" + job.name(), () -> tellUnlessEnded(deliver(order)));
    }

    synchronized void abort() {
        if (!ended) {
            supervisor.abort();
        }
    }

    void awaitEnd(long nanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    boolean isGone() {
        return !thread.isAlive();
    }

    private void supervise() {
        int status = ExitStatus.RESUMABLE;
        List<String> lostNodes = List.of();
        try (supervisor) {
            try {
                status = supervisor.run();
                lostNodes = supervisor.launchFolder().read(LaunchFolder.Fact.LOST_NODES);
                FaultTally.unfired(supervisor.launchFolder())
                        .forEach(problem -> log.println(Notice.warning(problem).line()));
            } finally {
                markEnded();
            }
        } catch (IOException | InterruptedException | RuntimeException e) {
            log.println(Notice.error("the job could not be supervised: " + e).line());
        } finally {
            log.close();
            events.accept(new JobRunner.Ended(job, status, lostNodes));
        }
    }

    /** Between two hosts, and while {@code main} has no runtime, the job has no ranks and the standing order does. */
    private JobRunner.Event deliver(Order order) {
        for (int refusals = 0; !hasEnded() && client.mayHaveHost(); ) {
            try {
                client.send(order);
                break;
            } catch (NoHostException startingOrDying) {
                refusals = 0;
            } catch (RuntimeException e) {
                if (++refusals == REFUSALS_TO_BELIEVE) {
                    return new JobRunner.Refused(job, String.valueOf(e.getMessage()));
                }
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS));
        }
        return new JobRunner.Resized(job);
    }

    private synchronized void leaveForNextHost(Order order) {
        if (!ended) {
            new StandingOrders(supervisor.launchFolder()).add(order);
        }
    }

    private synchronized void tellUnlessEnded(JobRunner.Event latest) {
        if (!ended) {
            events.accept(latest);
        }
    }

    private synchronized void markEnded() {
        ended = true;
    }
}
