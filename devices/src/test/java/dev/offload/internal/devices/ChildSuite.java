package dev.offload.internal.devices;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs test classes, in order, in a JVM that has its own native libraries. Fails unless every test passes. */
public final class ChildSuite {
    private ChildSuite() {}

    public static void main(String[] classes) {
        boolean passed = true;
        for (String name : classes) {
            SummaryGeneratingListener listener = new SummaryGeneratingListener();
            LauncherFactory.create()
                    .execute(
                            LauncherDiscoveryRequestBuilder.request()
                                    .selectors(DiscoverySelectors.selectClass(name))
                                    .build(),
                            listener);
            TestExecutionSummary summary = listener.getSummary();
            summary.printFailuresTo(new PrintWriter(System.out, true, UTF_8), 12);
            System.out.println(name + ": " + summary.getTestsSucceededCount() + " of " + summary.getTestsFoundCount());
            passed &= summary.getTotalFailureCount() == 0
                    && summary.getTestsFoundCount() > 0
                    && summary.getTestsSucceededCount() == summary.getTestsFoundCount();
        }
        System.exit(passed ? 0 : 1);
    }
}
