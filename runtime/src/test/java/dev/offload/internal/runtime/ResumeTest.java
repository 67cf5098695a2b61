package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskFailedException;
import dev.offload.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class ResumeTest extends WithRunFolder {
    @Offload
    static long seed(TaskContext context) {
        Probe.note("seed");
        return context.seed();
    }

    @Offload
    static long seedAfter(TaskContext context, String gate) throws InterruptedException {
        Probe.note(Long.toString(context.seed()));
        Probe.stopAt(gate);
        return context.seed();
    }

    @Test
    void onlyUnfinishedTasksRunAgain() throws Exception {
        runAndCrash((runtime, tasks) -> {
            Task<Integer> finished = tasks.square(tasks.square(2));
            tasks.echo(Input.all(List.of(finished, tasks.pass("gate"))));
            finished.join();
        });
        Probe.open("gate");

        Start resumed = run((runtime, tasks) -> {
            Task<Integer> finished = tasks.square(tasks.square(2));
            assertThat(finished).isDone();
            Task<List<Object>> both = tasks.echo(Input.all(List.of(finished, tasks.pass("gate"))));
            assertThat(both.join()).containsExactly(16, "gate");
        });

        assertThat(resumed.ran()).containsExactly("gate", "echo");
        assertThat(resumed.notices()).containsExactly("offload: resuming from the journal");
    }

    @Test
    void eachStartAddsToTheOnesBefore() throws Exception {
        for (int count = 1; count <= 4; count++) {
            Start start = runAndCrash(squares(count));

            assertThat(start.ran()).containsExactly("square " + (count - 1));
            assertThat(start.warnings()).isEmpty();
        }
    }

    @Test
    void callsMayComeInAnotherOrder() throws Exception {
        runAndCrash(chainsFrom(2, 3, 5));

        Start resumed = run(chainsFrom(5, 2, 3));

        assertThat(resumed.ran()).isEmpty();
        assertThat(resumed.warnings()).isEmpty();
    }

    @Test
    void callsMayComeFromSeveralThreads() throws Exception {
        Main fourThreads = (runtime, tasks) -> {
            ExecutorService threads = Executors.newFixedThreadPool(4);
            List<Future<Long>> sums = threads.invokeAll(LongStream.range(0, 400)
                    .<Callable<Long>>mapToObj(i -> () ->
                            tasks.echo(tasks.add(tasks.echo(i), Input.of(1L))).join())
                    .toList());
            threads.shutdown();
            for (int i = 0; i < sums.size(); i++) {
                assertThat(sums.get(i).get()).isEqualTo(i + 1L);
            }
        };
        runAndCrash(fourThreads);

        Start resumed = run(fourThreads);

        assertThat(resumed.ran()).isEmpty();
        assertThat(resumed.warnings()).isEmpty();
    }

    @Test
    void equalCallsGetTheirOwnResultsInOrder() throws Exception {
        List<Long> before = new ArrayList<>();
        List<Long> after = new ArrayList<>();
        runAndCrash(collectSeeds(3, before));

        Start resumed = run(collectSeeds(4, after));

        assertThat(after).startsWith(before.toArray(Long[]::new)).doesNotHaveDuplicates();
        assertThat(resumed.ran()).hasSize(1);
    }

    @Test
    void aResultIsNotGivenOutAgainAfterACallOutOfOrder() throws Exception {
        List<Long> before = new ArrayList<>();
        runAndCrash(collectSeeds(2, before));

        run((runtime, tasks) -> {
            assertThat(ResumeTestTasks.on(runtime).seed().join()).isEqualTo(before.get(0));
            tasks.square(2).join();
            assertThat(ResumeTestTasks.on(runtime).seed().join()).isEqualTo(before.get(1));
        });
    }

    @Test
    void anUnfinishedTaskKeepsItsSeed() throws Exception {
        Start first = runAndCrash((runtime, tasks) -> {
            tasks.square(1).join();
            ResumeTestTasks.on(runtime).seedAfter("gate");
            Probe.awaitEvent("gate");
        });
        Probe.open("gate");

        run((runtime, tasks) -> assertThat(
                        ResumeTestTasks.on(runtime).seedAfter("gate").join())
                .hasToString(first.ran().get(1)));
    }

    @Test
    void changedArgumentsRunAfreshWithAllThatDependsOnThem() throws Exception {
        runAndCrash(chainsFrom(2, 3));

        assertThat(run(chainsFrom(2, 5)).ran()).containsExactly("square 5", "square 25");
    }

    @Test
    void equalSetsAndMapsMatchHoweverTheyWereBuilt() throws Exception {
        // "Aa" and "BB" have one hash code, so their order of iteration follows that of insertion.
        runAndCrash((runtime, tasks) -> tasks.echo(List.of(Set.of("Aa", "BB"), Map.of("Aa", 1, "BB", 2)))
                .join());

        Start resumed = run((runtime, tasks) -> tasks.echo(List.of(Set.of("BB", "Aa"), Map.of("BB", 2, "Aa", 1)))
                .join());

        assertThat(resumed.ran()).isEmpty();
    }

    @Test
    void neitherOptionsNorLiftingChangeACall() throws Exception {
        runAndCrash(squares(1));

        Start resumed = run((runtime, tasks) ->
                tasks.with(TaskOptions.none().withLabel("again").withRetries(3)).square(Input.of(0)));

        assertThat(resumed.ran()).isEmpty();
    }

    @Test
    void aCancelledTaskRunsInTheNextStart() throws Exception {
        runAndCrash((runtime, tasks) -> tasks.pass("gate").cancel(true));
        Probe.open("gate");

        run((runtime, tasks) -> assertThat(tasks.pass("gate").join()).isEqualTo("gate"));
    }

    @Test
    void aFailureIsAnsweredFromTheJournal() throws Exception {
        List<TaskFailedException> failures = new ArrayList<>();
        Main failing =
                (runtime, tasks) -> failures.add(WithRuntime.failureOf(tasks.echo(tasks.failUnlessOpen("valve"))));
        runAndCrash(failing);
        Probe.open("valve");

        assertThat(run(failing).ran()).isEmpty();

        assertThat(failures.get(1)).hasMessage(failures.get(0).getMessage());
        assertThat(failures.get(1).remoteStack()).isEqualTo(failures.get(0).remoteStack());
        assertThatThrownBy(() -> run((runtime, tasks) -> tasks.failUnlessOpen("valve")))
                .hasMessageContaining("never asked for");
    }

    @Test
    void retryFailedRunsFailuresAndTheirDependantsAgain() throws Exception {
        runAndCrash((runtime, tasks) -> {
            tasks.square(2).join();
            WithRuntime.failureOf(tasks.echo(tasks.failUnlessOpen("valve")));
        });
        Probe.open("valve");
        Main mended = (runtime, tasks) -> {
            tasks.square(2).join();
            assertThat(tasks.echo(tasks.failUnlessOpen("valve")).join()).isEqualTo("valve");
        };

        assertThat(run(settings().retryFailed(true), mended).ran()).containsExactly("valve", "echo");
        assertThat(run(mended).ran()).isEmpty();
    }

    private static Main chainsFrom(int... numbers) {
        return (runtime, tasks) -> {
            for (int number : numbers) {
                assertThat(tasks.square(tasks.square(number)).join()).isEqualTo(number * number * number * number);
            }
        };
    }

    private static Main collectSeeds(int count, List<Long> seeds) {
        return (runtime, tasks) ->
                Stream.generate(ResumeTestTasks.on(runtime)::seed).limit(count).forEach(task -> seeds.add(task.join()));
    }
}
