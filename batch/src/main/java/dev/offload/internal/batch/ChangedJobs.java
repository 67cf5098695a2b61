package dev.offload.internal.batch;

import dev.offload.OffloadException;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.folder.RunTree;
import dev.offload.internal.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Keeps a batch that is started again from passing off old results as those of a job that has changed. */
final class ChangedJobs {
    /** What to do with such a job. */
    enum Choice {
        REFUSE,
        RERUN,
        KEEP
    }

    /** In place of the digest of a file that the job itself writes. */
    private static final String WRITTEN = "written";

    /** Among the inputs from a job's start to its end, with the digest of its line. */
    private static final String UNDER_WAY = "under-way";

    private final BatchFolder folder;
    private final Function<JobSpec, RunRequest> requests;

    ChangedJobs(BatchFolder folder, Function<JobSpec, RunRequest> requests) {
        this.folder = folder;
        this.requests = requests;
    }

    /** Before the jobs are recalled. A refusal changes nothing. */
    void review(List<JobSpec> jobs, Choice choice) throws IOException {
        JobInputs inputs = new JobInputs(folder.path());
        Map<JobSpec, String> changed = new LinkedHashMap<>();
        List<JobSpec> unrecorded = new ArrayList<>();
        for (JobSpec job : jobs) {
            if (isDone(job) || hasJournal(job)) {
                changeOf(job, inputs).ifPresent(change -> changed.put(job, change));
                if (isDone(job) && folder.inputsOf(job).isEmpty()) {
                    unrecorded.add(job);
                }
            }
        }
        if (choice == Choice.REFUSE && !changed.isEmpty()) {
            throw refusal(changed);
        }
        for (JobSpec job : unrecorded) {
            record(job, inputs);
        }
        if (choice == Choice.RERUN) {
            folder.discard(changed.keySet());
            return;
        }
        for (JobSpec job : changed.keySet()) {
            if (isDone(job)) {
                record(job, inputs);
            }
            folder.acceptChange(job);
        }
    }

    void onStart(JobSpec job) throws IOException {
        record(job, new JobInputs(folder.path()));
    }

    /** What has changed while the job ran is taken for its own work. A file that was there before counts as it is now. */
    void onEnd(JobSpec job) throws IOException {
        Map<String, String> atStart = folder.inputsOf(job);
        if (!atStart.containsKey(UNDER_WAY)) {
            return;
        }
        Map<String, String> now = new JobInputs(folder.path()).of(requests.apply(job));
        for (String input : differences(atStart, now)) {
            if (JobInputs.fileOf(input).isPresent()) {
                boolean wasAFile =
                        !atStart.getOrDefault(input, JobInputs.FOLDER).startsWith(JobInputs.FOLDER);
                atStart.put(input, wasAFile ? now.getOrDefault(input, WRITTEN) : WRITTEN);
            }
        }
        atStart.remove(UNDER_WAY);
        folder.setInputs(job, atStart);
    }

    private void record(JobSpec job, JobInputs inputs) throws IOException {
        Map<String, String> before = folder.inputsOf(job);
        Map<String, String> now = inputs.of(requests.apply(job));
        String line = BatchFolder.digestOf(job.arguments());
        // A start that was killed has not come to onEnd, so the files that have appeared since are its own.
        if (!isDone(job) && line.equals(before.get(UNDER_WAY))) {
            now.replaceAll((input, digest) -> before.containsKey(input) ? digest : WRITTEN);
        }
        before.forEach((input, digest) -> now.compute(input, (same, own) -> digest.equals(WRITTEN) ? WRITTEN : own));
        if (!isDone(job)) {
            now.put(UNDER_WAY, line);
        }
        folder.setInputs(job, now);
    }

    private Optional<String> changeOf(JobSpec job, JobInputs inputs) throws IOException {
        RunRequest request = requests.apply(job);
        boolean done = isDone(job);
        if (done && folder.hasOtherArguments(job)) {
            return Optional.of("the arguments on line " + job.line() + " have");
        }
        if (!done && request.resolveSettings().isOn(Setting.KEEP_RESULTS)) {
            return Optional.empty();
        }
        Map<String, String> now = inputs.of(request);
        Map<String, String> recorded = folder.inputsOf(job);
        Map<String, String> before = recorded.isEmpty() ? guessInputs(job, now) : recorded;
        // A resumed host deals with main's arguments and their files itself, and runs again only what they affect.
        return differences(before, now).stream()
                .filter(input -> done || (before.containsKey(input) && !input.startsWith(JobInputs.OF_ARGUMENT)))
                .findFirst()
                .map(ChangedJobs::describe);
    }

    /** A folder without records has the digest that the job's host left, and the time of the batch's last save. */
    private Map<String, String> guessInputs(JobSpec job, Map<String, String> now) throws IOException {
        Map<String, String> before = new LinkedHashMap<>(now);
        Path ofHost = folder.runFolderOf(job).resolve("class-path");
        if (Files.exists(ofHost)) {
            before.put(JobInputs.CODE, Files.readString(ofHost).strip());
        }
        if (isDone(job)) {
            before.keySet()
                    .removeIf(input -> JobInputs.fileOf(input).stream()
                            .flatMap(path -> JobInputs.contentsOf(path).stream())
                            .anyMatch(file -> file.lastModified() > folder.savedAtMillis()));
        }
        return before;
    }

    private static Set<String> differences(Map<String, String> before, Map<String, String> now) {
        Set<String> inputs = new TreeSet<>(before.keySet());
        inputs.addAll(now.keySet());
        inputs.remove(UNDER_WAY);
        inputs.removeIf(
                input -> WRITTEN.equals(before.get(input)) || Objects.equals(before.get(input), now.get(input)));
        return inputs;
    }

    private static String describe(String input) {
        return JobInputs.fileOf(input)
                .map(file -> file + ", which it names, has")
                .orElse(input.equals(JobInputs.CODE) ? "its class path has" : "its -D flags or rank-env have");
    }

    private OffloadException refusal(Map<JobSpec, String> changed) {
        Map.Entry<JobSpec, String> first = changed.entrySet().iterator().next();
        int others = changed.size() - 1;
        return new OffloadException("job " + first.getKey().name() + " has results in " + folder.path() + ", but "
                + first.getValue() + " changed since"
                + (others == 0
                        ? ""
                        : others == 1 ? "; one more job has changed" : "; " + others + " more jobs have changed")
                + ".\n"
                + "Start what has changed over with --rerun-changed, or go on with its results with"
                + " --keep-results.");
    }

    private boolean hasJournal(JobSpec job) throws IOException {
        try {
            return !RunTree.at(folder.runFolderOf(job)).parts().isEmpty();
        } catch (OffloadException notARunYet) {
            return false;
        }
    }

    private boolean isDone(JobSpec job) {
        return folder.recordOf(job).filter(JobRecord::hasSucceeded).isPresent();
    }
}
