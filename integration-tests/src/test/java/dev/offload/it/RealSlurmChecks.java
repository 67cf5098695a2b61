package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.JournalCursor;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Jobs under a real Slurm, for the profile {@code slurm}. The shell checks that nothing is left after each test. */
class RealSlurmChecks {
    private static final String SCRIPT = " " + Words.quote(Shell.CHECKOUT + "/examples/slurm/requeue.sbatch");
    private static final String SAVER = " --file-system shared -cp \"$TESTS\" dev.offload.it.Saver ";
    private static final String TOUR = " -cp \"$TESTS\" dev.offload.it.JobTour ";

    @RegisterExtension
    final Shell shell = new Shell();

    private PrivateSlurm slurm;

    @BeforeEach
    void startSlurm(@TempDir Path folder) throws IOException {
        slurm = new PrivateSlurm(folder);
    }

    @AfterEach
    void stopSlurm() throws Exception {
        try (PrivateSlurm started = slurm) {
            shell.run(0, started.onLoginNode("scancel --user=root"));
            Waits.until(() -> ask("squeue --noheader").isEmpty());
        }
    }

    @Test
    void beforeItsTimeLimitAJobSavesIsRequeuedAndResumesOnOtherNodes() throws Exception {
        String job = submit(
                "--nodes=2 --ntasks-per-node=1 --gpus-per-task=2 --time=60" + SCRIPT + " --fresh" + SAVER + 2, 2);

        drain("n[2-3]");
        // That brings the job within the script's 120 s of its end.
        ask("scontrol update JobId=" + job + " TimeLimit=2");

        assertThat(outputAfter(job, "COMPLETED"))
                .containsPattern("saved on n2 with GPUs 0,1, resumed on n[45] with GPUs 0,1")
                .containsPattern("saved on n3 with GPUs 0,1, resumed on n[45] with GPUs 0,1")
                .contains("sum 285")
                .doesNotContain("offload: warning", "offload: lost", "Slurm process starter");
        HostModel journal = JournalCursor.readAll(shell.folder().resolve("offload-job-" + job));
        assertThat(journal.tasks.calledIds()).hasSize(12).noneMatch(journal.results::ranAgain);
    }

    @Test
    void soItDoesWhenItIsPreempted() throws Exception {
        String job = submit("--nodes=2 --ntasks-per-node=2" + SCRIPT + SAVER + 4, 4);

        ask("sbatch --partition=urgent --nodelist=n[2-3] --exclusive --wrap='sleep 600'");

        assertThat(outputAfter(job, "COMPLETED"))
                .containsPattern("(?s)(saved on n[23] with GPUs null, resumed on n[45].*){4}sum 285")
                .doesNotContain("offload: warning", "offload: lost", "Slurm process starter");
    }

    @Test
    void aSignalToTheStepsSuspendsSeveralHostsEvenIfAJvmHasItsOwnUseForIt() throws Exception {
        String job = submit("--nodes=2 --ntasks-per-node=2" + SCRIPT + " --host-processes 2" + SAVER + 2, 4);

        ask("scancel --signal=USR2 " + job);

        assertThat(outputAfter(job, "COMPLETED"))
                .containsPattern("(?s)(saved on n[23].*){4}")
                .doesNotContain("offload: warning", "offload: lost", "Slurm process starter");
    }

    @Test
    void aCancelledJobOnOneNodeSavesAndIsNotRequeued() throws Exception {
        String job = submit("--ntasks=1" + SCRIPT + " --dir run" + SAVER + 1, 1);

        ask("scancel " + job);

        assertThat(outputAfter(job, "CANCELLED")).contains("the run is suspended");
        // The host is then on the login node, outside the job, and the run uses only one of the job's nodes.
        assertThat(ask("salloc --nodes=3 --nodelist=n[3-5] offload run --hosts n5 --dir run" + SAVER + 1))
                .isEqualTo("saved on n2 with GPUs null, resumed on n5 with GPUs null\nsum 285");
        assertThat(shell.run(2, slurm.onLoginNode("srun offload run" + SAVER + 1))
                        .errors())
                .contains("cannot be started by srun", "sbatch");
    }

    @Test
    void aJobGoesOnWithoutANodeThatDies() throws Exception {
        String job = submit("--nodes=2 --ntasks-per-node=1 --no-kill" + SCRIPT + SAVER + 2, 2);

        ask("scontrol update NodeName=n3 State=DOWN Reason=test");
        Waits.until(() -> Files.readString(shell.folder().resolve("slurm-" + job + ".out"))
                .contains("launching again"));
        Work.go(shell.folder());

        assertThat(outputAfter(job, "COMPLETED"))
                .contains("node n3 is lost", "sum 285")
                .doesNotContain("Exception");
    }

    @Test
    void aJobThatCountsItsGpusAsAWholeKeepsItsNodesWhenItLaunchesAgain() throws Exception {
        String job = submit(
                "--nodes=2 --ntasks-per-node=1 --gpus=4" + SCRIPT + " --fault 'kill-host at after-journal call 2'"
                        + TOUR + "2 wait srun=1 srun=2",
                2);
        Work.go(shell.folder());

        assertThat(outputAfter(job, "COMPLETED"))
                .contains("launching again", "wait: n2 n3", "srun=2: n2 GPUs 0,1, n3 GPUs 0,1")
                .containsPattern("srun=1: n[23] GPUs 0,1")
                .contains("n2: 1 cores, GPUs 0,1", "n3: 1 cores, GPUs 0,1")
                .doesNotContain("offload: warning", "is lost");
    }

    @Test
    void theRanksOfAJobThatCountsByTheTaskHaveAllOfTheirNodesGpusAndCpus() throws Exception {
        String job = ask(
                "sbatch --parsable --nodes=2 --ntasks-per-node=2 --gpus-per-task=1 -c2" + SCRIPT + TOUR + "4 srun=3");

        String output = outputAfter(job, "COMPLETED");
        assertThat(output.lines().filter(line -> line.matches("n\\d: .*")))
                .containsExactlyElementsOf(Stream.of("n2", "n2", "n3", "n3")
                        .map(node -> node + ": 2 cores, GPUs 0,1, CPUs 4, 4 values")
                        .toList());
        assertThat(output).containsPattern("srun=3: (n[23] GPUs 0,1(, |\n)){3}").doesNotContain("offload: warning");
    }

    @Test
    void mpiProgramsRunOnAnyOfTheJobsNodes() throws Exception {
        MixedWorkTest.compileSum(shell.folder());

        // Against the job's order, and without the node of the batch script.
        String job = ask("sbatch --parsable --nodes=4 --ntasks-per-node=2" + SCRIPT + " --hosts n5:2,n4:1,n3:1" + TOUR
                + "4 mpi=1 mpi=4 srun=4");

        assertThat(outputAfter(job, "COMPLETED"))
                .contains("n3: 1 cores, GPUs null, CPUs 2, 4 values", "mpi=4: 28 n5 n5 n3 n4")
                .contains("srun=4: n3 GPUs, n4 GPUs, n5 GPUs, n5 GPUs")
                .containsPattern("mpi=1: 7 n[345]\n")
                .doesNotContain("offload: warning");
    }

    /** Returns the job's id, once so many of its tasks are running. */
    private String submit(String arguments, int tasks) throws Exception {
        String job = ask("sbatch --parsable " + arguments);
        try {
            Waits.until(() -> Work.waitingIn(shell.folder()).size() == tasks);
        } catch (RuntimeException e) {
            throw new AssertionError(outputOf(job), e);
        }
        return job;
    }

    private void drain(String nodes) throws Exception {
        ask("scontrol update NodeName=" + nodes + " State=DRAIN Reason=test");
    }

    private String outputAfter(String job, String state) throws Exception {
        Callable<String> stateNow = () -> ask("squeue --noheader --states=all --format=%T --jobs=" + job);
        await().atMost(Duration.ofSeconds(150))
                .pollInterval(Duration.ofMillis(500))
                .until(stateNow, now -> now.matches("COMPLETED|CANCELLED|FAILED|TIMEOUT"));
        assertThat(stateNow.call()).as("the state, after:%n%s", outputOf(job)).isEqualTo(state);
        return outputOf(job);
    }

    private String outputOf(String job) throws IOException {
        return Files.readString(shell.folder().resolve("slurm-" + job + ".out"));
    }

    private String ask(String line) throws Exception {
        return shell.run(0, slurm.onLoginNode(line)).output().strip();
    }
}
