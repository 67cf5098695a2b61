package dev.offload.internal.cli.progress;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.launcher.Progress;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class TickerTest {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final PrintStream err = new PrintStream(bytes, true, UTF_8);
    private final Screen screen = new Screen(err);
    private final PrintStream program = screen.share(err);

    private static Progress progress(long done, long total) {
        return new Progress(done, 0, 0, 0, total - done, Math.min(2, total - done), 2, 0, 0, 0);
    }

    /** The lines as a terminal would show them. */
    private List<String> shown() {
        return bytes.toString(UTF_8)
                .replaceAll("(?md)^[^\n]*\r\033\\[K|\033\\[\\?7[hl]", "")
                .lines()
                .toList();
    }

    @Test
    void plainLinesComeEverMoreRarelyAndForecastTheEnd() {
        Ticker ticker = new Ticker(screen, false);
        for (int second = 1; second <= 45; second++) {
            ticker.onTick(progress(100L * second, 12_000), second, () -> false);
        }

        assertThat(bytes.toString(UTF_8)).isEqualTo("""
            offload: 1,000/12,000 done, 2 running, 2 ranks, about 1 min 50 s left
            offload: 2,000/12,000 done, 2 running, 2 ranks, about 1 min 40 s left
            offload: 4,000/12,000 done, 2 running, 2 ranks, about 1 min 20 s left
            """);
    }

    @Test
    void thereIsNoForecastWhileTheProgramKeepsCalling() {
        Ticker ticker = new Ticker(screen, true);
        for (int second = 1; second <= 9; second++) {
            ticker.onTick(progress(second, second + 4), second, () -> false);
        }

        assertThat(shown()).containsExactly("offload: 9/13 done, 2 running, 2 ranks");
    }

    @Test
    void theLineGivesWayToOutputAndNeverBreaksALineOfIt() {
        Ticker ticker = new Ticker(screen, true);
        ticker.onTick(progress(1, 5), 1, () -> false);
        program.print("half ");
        ticker.onTick(progress(2, 5), 2, () -> false);
        program.println("a line");
        ticker.onTick(progress(2, 5), 3, () -> false);

        assertThat(shown()).containsExactly("half a line", "offload: 2/5 done, 2 running, 2 ranks");
    }

    @Test
    void theLineGoesWhenNoTaskIsOutstandingAndIsNotDrawnInTheBackground() {
        Ticker ticker = new Ticker(screen, true);
        ticker.onTick(progress(1, 5), 1, () -> true);
        assertThat(bytes.size()).isZero();

        ticker.onTick(progress(5, 5), 2, () -> false);
        assertThat(shown()).containsExactly("offload: 5/5 done, 0 running, 2 ranks");
        ticker.onTick(progress(5, 5), 4, () -> false);
        assertThat(shown()).isEmpty();
    }

    @Test
    void theSummaryNamesAllThatHappened() {
        Notice loss = new Notice(Notice.Level.LOSS, "");
        List<Notice> notices = List.of(loss, Notice.warning(""), loss, Notice.restart(""));

        assertThat(Wording.summary(new Progress(1200, 7, 1, 2, 3, 0, 0, 4, 1, 5), notices, 3725))
                .containsExactly(
                        "1,200 tasks done (7 from the journal), 1 failed, 2 cancelled, 3 unfinished in 1 h 2 min",
                        "losses: 2 ranks, 1 launch; work redone: 4 replays, 1 retry, 5 rebuilds");
    }
}
