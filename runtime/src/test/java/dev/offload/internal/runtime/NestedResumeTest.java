package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NestedResumeTest extends WithRunFolder {
    @Test
    void finishedChildrenAreNotRunAgainAndThoseOfAFinishedParentAreNoDeparture() throws Exception {
        runAndCrash((runtime, tasks) -> {
            ParentsTasks.on(runtime).fibonacci(4).join();
            var unused = ParentsTasks.on(runtime).waitsFor("first", "gate");
            Probe.awaitEvent("gate");
        });
        Probe.open("gate");
        Start resumed = run(settings().strictResume(true), (runtime, tasks) -> {
            assertThat(ParentsTasks.on(runtime).fibonacci(4).join()).isEqualTo(3);
            assertThat(ParentsTasks.on(runtime).waitsFor("first", "gate").join())
                    .isEqualTo(6);
            assertThat(tasks.square(3).join()).isEqualTo(9);
        });
        assertThat(resumed.ran()).contains("gate passed").doesNotContain("first");
    }
}
