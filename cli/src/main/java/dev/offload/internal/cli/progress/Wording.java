package dev.offload.internal.cli.progress;

import static dev.offload.internal.cli.text.Phrases.count;
import static dev.offload.internal.cli.text.Phrases.number;

import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.launcher.Progress;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts progress into words. A count that is 0 in most runs is left out when it is. */
final class Wording {
    private Wording() {}

    static String status(Progress progress, OptionalDouble secondsLeft) {
        return list(
                number(progress.done()) + "/" + number(progress.total()) + " done",
                ifAny(progress.failed(), "failed"),
                ifAny(progress.dropped(), "cancelled"),
                number(progress.running()) + " running",
                ifAny(progress.replays(), "replayed"),
                count(progress.ranks(), "rank"),
                secondsLeft.isPresent() ? "about " + time(Math.ceil(secondsLeft.getAsDouble())) + " left" : "");
    }

    static List<String> summary(Progress progress, List<Notice> notices, double seconds) {
        String answered = progress.answered() == 0 ? "" : " (" + number(progress.answered()) + " from the journal)";
        String tasks = list(
                        count(progress.done(), "task") + " done" + answered,
                        ifAny(progress.failed(), "failed"),
                        ifAny(progress.dropped(), "cancelled"),
                        ifAny(progress.unfinished(), "unfinished"))
                + " in " + time(seconds);
        String losses = list(
                ifAny(countOf(notices, Notice.Level.LOSS), "rank", "ranks"),
                ifAny(countOf(notices, Notice.Level.RESTART), "launch", "launches"));
        String redone = list(
                ifAny(progress.replays(), "replay", "replays"),
                ifAny(progress.retries(), "retry", "retries"),
                ifAny(progress.rebuilds(), "rebuild", "rebuilds"));
        return losses.isEmpty() && redone.isEmpty()
                ? List.of(tasks + "; no losses, no work redone")
                : List.of(tasks, "losses: " + orNone(losses) + "; work redone: " + orNone(redone));
    }

    private static long countOf(List<Notice> notices, Notice.Level level) {
        return notices.stream().filter(notice -> notice.level() == level).count();
    }

    private static String time(double seconds) {
        long whole = Math.max(1, Math.round(seconds));
        return whole < 60 ? whole + " s" : Phrases.duration(TimeUnit.SECONDS.toNanos(whole));
    }

    private static String list(String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(", "));
    }

    private static String orNone(String list) {
        return list.isEmpty() ? "none" : list;
    }

    private static String ifAny(long count, String state) {
        return ifAny(count, state, state);
    }

    private static String ifAny(long count, String one, String many) {
        return count == 0 ? "" : count(count, one, many);
    }
}
