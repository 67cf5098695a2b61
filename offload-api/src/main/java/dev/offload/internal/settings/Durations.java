package dev.offload.internal.settings;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them: {@code 500ms}, {@code 1.5h}, {@code 90 s}, {@code 1 hour 30 min}. */
public final class Durations {
    private static final Map<TimeUnit, List<String>> NAMES = Map.of(
            TimeUnit.NANOSECONDS, List.of("ns", "nanos", "nanosecond", "nanoseconds"),
            TimeUnit.MICROSECONDS, List.of("us", "µs", "μs", "micros", "microsecond", "microseconds"),
            TimeUnit.MILLISECONDS, List.of("ms", "msec", "millis", "millisecond", "milliseconds"),
            TimeUnit.SECONDS, List.of("s", "sec", "secs", "second", "seconds"),
            TimeUnit.MINUTES, List.of("m", "min", "mins", "minute", "minutes"),
            TimeUnit.HOURS, List.of("h", "hr", "hrs", "hour", "hours"),
            TimeUnit.DAYS, List.of("d", "day", "days"));

    private static final Pattern PART = Pattern.compile("\\G\\s*+(\\d++(?:\\.\\d++)?|\\.\\d++)\\s*+(\\p{L}++)\\s*+");

    /** Far enough from overflow that a deadline can be computed from any duration. */
    public static final Duration LONGEST = Duration.ofDays(3650);

    private Durations() {}

    /** Parses a duration that is more than 0, or throws an IllegalArgumentException that says how to write one. */
    public static Duration parse(String text) {
        Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
        BigDecimal nanos = BigDecimal.ZERO;
        int end = 0;
        while (part.find() && unitOf(part.group(2)).isPresent()) {
            long unitNanos = unitOf(part.group(2)).orElseThrow().toNanos(1);
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unitNanos)));
            end = part.end();
        }
        if (end == 0 || end < text.length()) {
            throw new IllegalArgumentException("'" + text + "' is not a duration. Write it like 500ms, 30s or 1h30m.");
        }
        if (nanos.compareTo(BigDecimal.ONE) < 0 || nanos.compareTo(BigDecimal.valueOf(LONGEST.toNanos())) > 0) {
            throw new IllegalArgumentException("'" + text + "' must be more than 0, and at most " + format(LONGEST));
        }
        return Duration.ofNanos(nanos.longValue());
    }

    /** Writes a duration in the largest unit that divides it. */
    public static String format(Duration duration) {
        long nanos = TimeUnit.NANOSECONDS.convert(duration);
        for (String unit : List.of("d", "h", "m", "s", "ms", "us")) {
            long unitNanos = unitOf(unit).orElseThrow().toNanos(1);
            if (nanos % unitNanos == 0) {
                return nanos / unitNanos + unit;
            }
        }
        return nanos + "ns";
    }

    private static Optional<TimeUnit> unitOf(String word) {
        return NAMES.keySet().stream()
                .filter(unit -> requireNonNull(NAMES.get(unit)).contains(word))
                .findFirst();
    }
}
