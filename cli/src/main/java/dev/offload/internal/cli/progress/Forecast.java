package dev.offload.internal.cli.progress;

import dev.offload.internal.launcher.Progress;
import java.util.OptionalDouble;

/**
 * The time that the tasks called so far still need, at the pace since the program last called one. While it keeps
 * calling, nobody knows how many will come, and there is no forecast.
 */
final class Forecast {
    /** One end without a new call may only be a loop that has not got round to its next. */
    private static final int ENDS_BEFORE_FORECAST = 2;

    private long total = -1;
    private double startSeconds;
    private long endedAtStart;
    private double lastEndSeconds;
    private long ended;
    private int endsSeen;

    OptionalDouble secondsLeft(Progress progress, double nowSeconds) {
        if (progress.total() != total || progress.ranks() == 0) {
            total = progress.total();
            startSeconds = nowSeconds;
            endedAtStart = progress.ended();
            endsSeen = 0;
        } else if (progress.ended() > ended) {
            lastEndSeconds = nowSeconds;
            endsSeen++;
        }
        ended = progress.ended();
        if (endsSeen < ENDS_BEFORE_FORECAST) {
            return OptionalDouble.empty();
        }
        double secondsEach = (lastEndSeconds - startSeconds) / (double) (ended - endedAtStart);
        double left = secondsEach * (double) progress.unfinished() - (nowSeconds - lastEndSeconds);
        return left > 0 ? OptionalDouble.of(left) : OptionalDouble.empty();
    }
}
