package dev.offload.internal.testkit;

import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.TestAbortedException;

/** A {@code main} that runs one test through JUnit, so that a test can be a run's program. */
public final class TestAsProgram {
    static final String ON_HOST = "offload.test.on-host";

    private TestAsProgram() {}

    /** The test's side in JUnit's own JVM. */
    static void runOn(TestHarness harness, ExtensionContext context) throws IOException {
        Path verdict = harness.folder().resolveSibling("verdict");
        List<String> arguments = List.of(context.getUniqueId(), verdict.toString());
        Run run = harness.program(TestAsProgram.class, context.getRequiredTestClass(), arguments)
                .run();
        System.out.print(run.output());
        String[] lines = (Files.exists(verdict) ? Files.readString(verdict) : "").split("\n", 2);
        if (lines[0].equals(TestExecutionResult.Status.ABORTED.name())) {
            throw new TestAbortedException(lines[1]);
        }
        if (lines[0].equals(TestExecutionResult.Status.FAILED.name())) {
            throw new AssertionError(lines[1] + ((TestRun) run).describe());
        }
        run.assertSucceeded();
        if (!lines[0].equals(TestExecutionResult.Status.SUCCESSFUL.name())) {
            throw new AssertionError("the test did not run on the host" + ((TestRun) run).describe());
        }
    }

    /** Takes the test's unique id, and the file for its verdict. */
    public static void main(String[] args) throws IOException {
        Path verdict = Path.of(args[1]);
        Files.deleteIfExists(verdict);
        List<TestExecutionResult> results = new ArrayList<>();
        TestExecutionListener listener = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (test.isTest() || result.getThrowable().isPresent()) {
                    results.add(result);
                }
            }
        };
        // Without the listeners of the build or the IDE, which hear of this test once, from the other side.
        LauncherConfig plain = LauncherConfig.builder()
                .enableTestExecutionListenerAutoRegistration(false)
                .enableLauncherSessionListenerAutoRegistration(false)
                .build();
        LauncherFactory.create(plain)
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectUniqueId(args[0]))
                                .configurationParameter(ON_HOST, "true")
                                .configurationParameter(
                                        TempDir.DEFAULT_FACTORY_PROPERTY_NAME, SharedTempDirs.class.getName())
                                .configurationParameter(SharedTempDirs.PARENT, String.valueOf(verdict.getParent()))
                                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                                .build(),
                        listener);
        Optional<TestExecutionResult> worst =
                results.stream().max(Comparator.comparing(TestExecutionResult::getStatus));
        if (worst.isPresent()) {
            Files.writeString(
                    verdict,
                    worst.get().getStatus() + "\n"
                            + worst.get()
                                    .getThrowable()
                                    .map(TestAsProgram::withoutJUnit)
                                    .orElse(""));
        }
    }

    private static String withoutJUnit(Throwable thrown) {
        return Thrown.of(thrown).stack().replaceAll("(?m)^\tat (org\\.junit|java\\.base/).*\\R", "");
    }
}
