package dev.offload.internal.cli.progress;

import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.launcher.Progress;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides at each tick what to show: on a terminal a line that is redrawn, and elsewhere a line now and then. */
final class Ticker {
    private static final double FIRST_LINE_SECONDS = 10;
    private static final double LONGEST_GAP_SECONDS = 600;

    /** Bridges the gap between a program's tasks. After it, the program may be asking for input. */
    private static final double LINGER_SECONDS = 1;

    private final Screen screen;
    private final boolean redraws;
    private final Forecast forecast = new Forecast();
    private @Nullable Progress last;
    private @Nullable Progress lastPrinted;
    private double changedAtSeconds;
    private double nextLineSeconds = FIRST_LINE_SECONDS;

    Ticker(Screen screen, boolean redraws) {
        this.screen = screen;
        this.redraws = redraws;
    }

    void onTick(Progress progress, double nowSeconds, BooleanSupplier inBackground) {
        if (!progress.equals(last)) {
            last = progress;
            changedAtSeconds = nowSeconds;
        }
        var left = forecast.secondsLeft(progress, nowSeconds);
        Supplier<String> line =
                () -> Notice.note(Wording.status(progress, left)).line();
        if (redraws) {
            boolean active = progress.unfinished() > 0 || nowSeconds - changedAtSeconds < LINGER_SECONDS;
            if (!active) {
                screen.draw("");
            } else if (!inBackground.getAsBoolean()) {
                screen.draw(line.get());
            } else {
                screen.forgetLine();
            }
        } else if (nowSeconds >= nextLineSeconds && !progress.equals(lastPrinted) && screen.offerLine(line.get())) {
            lastPrinted = progress;
            nextLineSeconds = nowSeconds + Math.min(nowSeconds, LONGEST_GAP_SECONDS);
        }
    }
}
