package dev.offload.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.batch.ChangedJobs.Choice;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.files.ClassPathDigest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangedJobsTest {
    private static final OptionalInt DONE = OptionalInt.of(0);
    private static final OptionalInt KILLED = OptionalInt.empty();

    @TempDir
    Path temp;

    private String line = "a 1 Main";
    private String property = "-Dgrid=1";
    private int starts;

    @BeforeEach
    void writeInputs() throws IOException {
        for (String name : List.of("out/Main.class", "input", "settings", "shots/1")) {
            write(name, "first");
        }
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(temp.resolve(name).getParent());
        return Files.writeString(temp.resolve(name), text);
    }

    private RunRequest requestOf(JobSpec job) {
        RunRequest request = new RunRequest(temp.resolve("out").toString(), "Main");
        request.hostJvmFlags.addAll(List.of(property, "-Dsettings=" + temp + "/settings", "-Dlog=" + temp + "/log"));
        Stream.of("--input=%s/input", "%s/shots", "%s/result")
                .forEach(word -> request.arguments.add(word.formatted(temp)));
        return request;
    }

    /** One command, in which each job that is to run writes its files and ends in the given way. Returns their names. */
    private List<String> batch(Choice choice, OptionalInt status) throws IOException {
        List<String> ran = new ArrayList<>();
        try (BatchFolder folder = BatchFolder.open(temp.resolve("batch"), false)) {
            List<JobSpec> specs = JobList.read(write("list", line), job -> {});
            ChangedJobs changes = new ChangedJobs(folder, this::requestOf);
            changes.review(specs, choice);
            for (JobSpec spec : specs) {
                BatchJob job = folder.recall(spec, false);
                if (job.isToCome()) {
                    changes.onStart(spec);
                    starts++;
                    write("batch/jobs/" + spec.name() + "/run.lock", "");
                    for (String name : List.of("result", "log", "batch/jobs/" + spec.name() + "/journal/" + starts)) {
                        write(name, "of start " + starts);
                    }
                    if (status.isPresent()) {
                        changes.onEnd(spec);
                    }
                    job.record.status = status;
                    ran.add(spec.name());
                }
            }
            folder.save();
        }
        return ran;
    }

    private void change(String what) throws IOException {
        switch (what) {
            case "property" -> property += "0";
            case "line" -> line += " more";
            default -> write(what, "changed after " + starts + " starts");
        }
    }

    private void assertRefused(String what) {
        assertThatThrownBy(() -> batch(Choice.REFUSE, DONE))
                .hasMessageContainingAll(what, "--rerun-changed", "--keep-results")
                .satisfies(refusal -> assertThat(refusal.getMessage()).hasLineCount(2));
    }

    @ParameterizedTest
    @CsvSource({
        "out/Main.class, its class path",
        "property, -D flags",
        "line, arguments on line 1",
        "input, '/input, which it names'",
        "settings, '/settings, which it names'",
        "shots/2, '/shots, which it names'"
    })
    void aChangeToAFinishedJobIsRefusedUntilItIsRunAgainOrKept(String what, String words) throws IOException {
        batch(Choice.REFUSE, DONE);
        assertThat(batch(Choice.RERUN, DONE)).isEmpty();

        change(what);
        assertRefused(words);
        assertRefused(words);
        assertThat(batch(Choice.RERUN, DONE)).containsExactly("a");
        assertThat(temp.resolve("batch/jobs/a/journal").toFile().list()).containsExactly("2");
        assertThat(batch(Choice.REFUSE, DONE)).isEmpty();

        change(what);
        assertThat(batch(Choice.KEEP, DONE)).isEmpty();
        assertThat(batch(Choice.REFUSE, DONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"out/Main.class, its class path", "property, -D flags", "settings, /settings"})
    void aHalfRunJobResumesPastItsOwnFilesButNotPastAChange(String what, String words) throws IOException {
        for (int kill = 0; kill < 3; kill++) {
            assertThat(batch(Choice.REFUSE, KILLED)).containsExactly("a");
        }
        change(what);
        assertRefused(words);
        assertThat(batch(Choice.KEEP, DONE)).containsExactly("a");
        assertThat(temp.resolve("batch/jobs/a/journal").toFile().list()).hasSize(4);

        Files.delete(temp.resolve("result"));
        assertThat(batch(Choice.REFUSE, DONE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"out/Main.class, its class path", "input, /input"})
    void aFolderWithoutRecordsOfInputsOpensWholeAndStillShowsAChange(String what, String words) throws IOException {
        write("batch/batch.lock", "");
        Path state = write("batch/batch.state", "offload-batch 1\na eb814be3ca3b78c0 0 0.000 3.000 5.000 4.000 2\n");
        write("batch/jobs/a/class-path", ClassPathDigest.of(temp + "/out", Optional.empty(), List.of()) + "\n");
        Files.setLastModifiedTime(
                write(what, "second"),
                FileTime.fromMillis(Files.getLastModifiedTime(state).toMillis() + 1000));
        assertRefused(words);

        Files.setLastModifiedTime(write(what, "first"), FileTime.fromMillis(0));
        assertThat(batch(Choice.REFUSE, DONE)).isEmpty();
        assertThat(state).content().contains(" 0 0.000 3.000 5.000 4.000 2");
        change(what);
        assertRefused(words);
    }

    @Test
    void aFailedJobWhoseCodeWasMendedGoesAgainWithEitherFlag() throws IOException {
        for (Choice choice : List.of(Choice.REFUSE, Choice.KEEP, Choice.RERUN)) {
            assertThat(batch(choice, OptionalInt.of(1))).containsExactly("a");
            assertThat(batch(choice, DONE)).isEmpty();
            change("out/Main.class");
        }
    }
}
