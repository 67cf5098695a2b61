package dev.offload.internal.common.launch;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoticeTest {
    @Test
    void aLauncherReadsWhatWasRecorded(@TempDir Path folder) {
        LaunchFolder launch = new LaunchFolder(folder);
        List<Notice> told = List.of(Notice.note(""), Notice.warning("node n2 is lost"), Notice.restart("it died"));
        told.forEach(notice -> notice.recordIn(launch));

        assertThat(Notice.recordedIn(launch)).isEqualTo(told);
        assertThat(told)
                .filteredOn(Notice::isTrouble)
                .map(Notice::line)
                .containsExactly("offload: warning: node n2 is lost");
    }

    @Test
    void whatItQuotesStaysText() {
        assertThat(Notice.error("task f(\033[2J\r)\n\tfailed").line()).isEqualTo("offload: task f(?[2J?)\n\tfailed");
    }
}
