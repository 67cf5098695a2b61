package dev.offload.internal.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.launch.Notice;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.slf4j.event.SubstituteLoggingEvent;
import org.slf4j.helpers.SubstituteLogger;

class LogTest {
    @Test
    void aProviderGetsTheBareTextAtItsLevel() {
        Queue<SubstituteLoggingEvent> events = new ArrayDeque<>();
        for (Notice.Level level : Notice.Level.values()) {
            Log.write(new Notice(level, "a " + level), new SubstituteLogger("test", events, false));
        }

        assertThat(events)
                .map(event -> event.getLevel() + " " + event.getMessage())
                .containsExactly("INFO a NOTE", "WARN a LOSS", "WARN a RESTART", "WARN a WARNING", "ERROR a ERROR");
    }
}
