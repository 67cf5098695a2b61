package dev.offload.internal.cli.text;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** Counts, sizes and times, as all commands show them. */
public final class Phrases {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);
    private static final List<String> BYTE_UNITS = List.of("KiB", "MiB", "GiB", "TiB");

    private Phrases() {}

    public static String count(long number, String noun) {
        return count(number, noun, noun + "s");
    }

    public static String count(long number, String one, String many) {
        return number(number) + " " + (number == 1 ? one : many);
    }

    public static String number(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, BYTE_UNITS.size());
        return tenths(bytes, 1L << (10 * unit)) + " " + BYTE_UNITS.get(unit - 1);
    }

    public static String duration(long nanos) {
        if (nanos == 0) {
            return "0 s";
        }
        Duration time = Duration.ofNanos(nanos);
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + " min " + time.toSecondsPart() + " s";
        }
        if (time.toSeconds() > 0) {
            return tenths(nanos, 1_000_000_000) + " s";
        }
        return time.toMillis() > 0 ? tenths(nanos, 1_000_000) + " ms" : tenths(nanos, 1000) + " us";
    }

    public static Instant instant(long epochNanos) {
        return Instant.EPOCH.plusNanos(epochNanos);
    }

    public static String localTime(long epochNanos) {
        return CLOCK.format(instant(epochNanos).atZone(ZoneId.systemDefault()));
    }

    private static String tenths(long amount, long unit) {
        long tenths = Math.round(amount * 10.0 / unit);
        return tenths / 10 + "." + tenths % 10;
    }
}
