package dev.offload.internal.testkit;

import dev.offload.internal.runtime.ArchiveWarmup;
import java.io.IOException;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.RepeatedTest;

/** Adds to the runtime's {@link ArchiveWarmup} what a host loads when its program is a test. */
public final class TestRehearsal {
    public static void main(String[] args) throws IOException {
        ArchiveWarmup.main(args);
        String test = "[engine:junit-jupiter]/[class:" + TestRehearsal.class.getName() + "]";
        TestAsProgram.main(new String[] {test, "verdict"});
    }

    /** A template, as an {@code OffloadTest} is. */
    @RepeatedTest(1)
    void awaitACondition() {
        Awaitility.await().until(() -> true);
    }
}
