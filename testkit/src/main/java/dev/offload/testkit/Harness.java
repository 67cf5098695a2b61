package dev.offload.testkit;

import java.nio.file.Path;

/**
 * Runs whole programs for one test. They share a run's folder, so a second run resumes the first.
 *
 * <pre>{@code
 * Run run = harness.program(Survey.class, "line-12").fault("kill-host at after-journal call 3").run();
 * run.assertSucceeded();
 * run.history().assertNoTaskRanAgain();
 * }</pre>
 */
public interface Harness {
    /** Describes a run of a class's {@code main}, with the test's settings. */
    Program program(Class<?> mainClass, String... arguments);

    /** An empty folder for the test's own files. It is kept if the test fails. */
    Path folder();

    /** The run's folder. In-process runs keep their journal in memory instead. */
    Path runFolder();
}
