package dev.offload.internal.settings;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long a malleable gang runs at one size at least. One of the two is 0. */
public record Inhibitor(Duration period, int iterations) {
    private static final Pattern COUNT = Pattern.compile("(?i)\\s*(\\d{1,9})\\s*iterations?\\s*");

    public static Inhibitor parse(String text) {
        Matcher count = COUNT.matcher(text);
        return count.matches()
                ? new Inhibitor(Duration.ZERO, Integer.parseInt(count.group(1)))
                : new Inhibitor(Durations.parse(text), 0);
    }
}
