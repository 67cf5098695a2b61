package dev.offload.internal.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.launcher.supervisor.Supervisor;
import dev.offload.internal.settings.Setting;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs each job as {@code offload run} would, with its own folder and log. */
final class SupervisedJobs implements JobRunner {
    private static final long ABORT_NANOS = 4_500_000_000L;

    private final Map<String, SupervisedJob> started = new HashMap<>();
    private final OpenMpi openMpi = OpenMpi.locate();
    private final BatchFolder folder;
    private final JobRequests requests;
    private final ChangedJobs changes;
    private final List<Setting> switchedOn;
    private final Consumer<Event> events;
    private boolean aborted;

    SupervisedJobs(
            BatchFolder folder,
            JobRequests requests,
            ChangedJobs changes,
            List<Setting> switchedOn,
            Consumer<Event> events) {
        this.folder = folder;
        this.requests = requests;
        this.changes = changes;
        this.switchedOn = switchedOn;
        this.events = events;
    }

    @Override
    public synchronized void start(JobSpec job, Slots slots, Slots reach) {
        started.values().removeIf(SupervisedJob::isGone);
        if (aborted) {
            return;
        }
        PrintStream log = System.err;
        try {
            Path run = Files.createDirectories(
                    folder.runFolderOf(job),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            log = new PrintStream(new FileOutputStream(folder.logOf(job).toFile(), true), true, UTF_8);
            RunRequest request = requests.of(job, reach, run);
            switchedOn.forEach(setting -> request.settings.put(setting, "true"));
            changes.onStart(job);
            SupervisedJob supervised =
                    new SupervisedJob(job, run, new Supervisor(request, openMpi, log, log), log, events);
            supervised.start(slots);
            started.put(job.name(), supervised);
        } catch (IOException | RuntimeException e) {
            log.println(Notice.error("job " + job.name() + " cannot start: "
                            + (e instanceof OffloadException ? e.getMessage() : e))
                    .line());
            if (log != System.err) {
                log.close();
            }
            events.accept(new Ended(job, e instanceof OffloadException ? 2 : ExitStatus.RESUMABLE, List.of()));
        }
    }

    @Override
    public synchronized void allot(JobSpec job, Slots slots) {
        Optional.ofNullable(started.get(job.name())).ifPresent(supervised -> supervised.allot(slots));
    }

    /** For any thread. Ends all jobs within a few seconds, so that they can be resumed, and starts no more. */
    synchronized void abort() {
        aborted = true;
        started.values().forEach(SupervisedJob::abort);
        long deadline = System.nanoTime() + ABORT_NANOS;
        try {
            for (SupervisedJob job : started.values()) {
                job.awaitEnd(deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
