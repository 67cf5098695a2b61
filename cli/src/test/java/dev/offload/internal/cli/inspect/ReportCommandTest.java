package dev.offload.internal.cli.inspect;

import static dev.offload.internal.cli.inspect.ScriptedHost.RANK_0;
import static dev.offload.internal.cli.inspect.ScriptedHost.RANK_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportCommandTest {
    @TempDir
    Path temp;

    @BeforeAll
    static void needsABrowser() {
        Chromium.assumePresent();
    }

    private Path reportOf(Path run) {
        Path page = temp.resolve("report.html");
        Ran.expect(0, new ReportCommand(), run, "-o", page);
        return page;
    }

    @Test
    void thePageShowsWhatHappenedAndUsersTextStaysText() throws Exception {
        JsonObject page = Chromium.ask(reportOf(EventfulRun.writeTo(temp.resolve("<b>run"))), """
                const found = {
                  text: document.body.innerText,
                  stack: document.querySelector('#failures pre').textContent,
                  injected: document.querySelectorAll('img, h1 *').length,
                  colors: [[0, 1.5], [1, 0.5], [0, 2.8], [0, 4], [1, 4], [1, 5.5]].map(at => colorsAt(...at)).join('|'),
                  lost: tipAt(1, 0.5), labelled: tipAt(0, 6), member: tipAt(1, 8.5), links: run.links.length,
                };
                turnWheel(5, -300 * Math.log(5));
                drag(5.5, 4.5);
                return {...found, view: [view.from, view.span].map(nanos => Math.round(nanos / 1e9)).join()};
                """);

        assertThat(page.get("text").getAsString().replaceAll("\\s+", " "))
                .contains("<b>run finished with failed tasks", "leaves out pauses")
                .contains("Tasks done 5 Tasks failed 1 Tasks dropped 1", "Ranks lost 1 Replays 1 Time wasted 5 s")
                .contains("Survey.image 4 0 8 s 3 s 1.67 s 2 s 6.0 KiB 2.0 KiB", "Survey.misfit</script><img")
                .contains("Sent to ranks with tasks 11.0 KiB")
                .contains(
                        "residents migrate from rank 0 to rank 1 3.000 s",
                        "resized to 3 ranks",
                        "the host started again");
        assertThat(page.get("stack").getAsString()).contains(EventfulRun.MARKUP, "Survey.java:9");
        assertThat(page.get("injected").getAsInt()).isZero();
        assertThat(page.get("colors").getAsString()).isEqualTo("Survey.image|lost|again|stopped||failed");
        assertThat(page.get("links").getAsInt()).isEqualTo(1);
        assertThat(page.get("lost").getAsString()).contains("task 2", "attempt 1: lost", "rank 1 on n1");
        assertThat(page.get("labelled").getAsString()).contains(EventfulRun.MARKUP);
        assertThat(page.get("member").getAsString()).contains("Jacobi.solve", "gang of 2");
        assertThat(page.get("view").getAsString()).isEqualTo("5,2");
    }

    @Test
    @Tag("soak")
    void aRunThatNeverHadARankHasAPageToo() throws Exception {
        new ScriptedHost(temp.resolve("run"), 0).close();

        JsonObject page = Chromium.ask(reportOf(temp.resolve("run")), "return {text: document.body.innerText};");

        assertThat(page.get("text").getAsString())
                .contains("stopped", "No task has failed")
                .doesNotContain("NaN");
    }

    @Test
    @Tag("soak")
    void amongAMillionTasksOneLossShowsAndEachTaskCanBeFound() throws Exception {
        Path report = reportOf(millionTasks(temp.resolve("run")));

        JsonObject page = Chromium.ask(report, """
                const found = {elements: document.querySelectorAll('*').length, rectangles: rectanglesInAPaint()};
                run.events = []; // Or the mark of the loss would cover the attempt.
                found.color = colorsAt(1, 500);
                for (let i = 0; i < 12; i++) turnWheel(view.from / 1e9 + view.span / 2e9, -300);
                show(700e9, view.span);
                return {...found, tip: tipAt(0, 700.0015)};
                """);

        assertThat(Files.size(report)).isLessThan(20_000_000);
        assertThat(page.get("elements").getAsInt()).isLessThan(500);
        assertThat(page.get("rectangles").getAsInt()).isBetween(1000, 5000);
        assertThat(page.get("color").getAsString()).contains("lost");
        assertThat(page.get("tip").getAsString()).contains("task 700002\n");
    }

    /** Rank 0 runs task N in the Nth millisecond. Halfway, rank 1 is lost a millisecond into a task. */
    private static Path millionTasks(Path dir) throws IOException {
        long unlucky = 2_000_000;
        try (ScriptedHost host = new ScriptedHost(dir, 0)) {
            host.join(RANK_0, RANK_1);
            for (long task = 1; task <= 1_000_000; task++) {
                host.call(task, "Sweep.point", "")
                        .send(task, RANK_0, 1)
                        .at(task)
                        .done(task, RANK_0, 1, 8);
                if (task == 500_000) {
                    host.call(unlucky, "Sweep.point", "").send(unlucky, RANK_1, 1);
                } else if (task == 500_001) {
                    host.lose(RANK_1, unlucky);
                }
            }
        }
        return dir;
    }
}
