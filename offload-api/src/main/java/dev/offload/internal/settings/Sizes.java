package dev.offload.internal.settings;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers of bytes as people type them. As in the JVM's flags, each unit is 1,024 of the one before. */
public final class Sizes {
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?|\\.\\d{1,9})\\s*(?:([kmgt])i?)?(?:b|bytes?)?");
    private static final String UNITS = "kmgt";

    private Sizes() {}

    public static long parse(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a size, such as 512m or 1.5GiB");
        }
        long unit = size.group(2) == null ? 1 : 1L << (10 * (UNITS.indexOf(size.group(2)) + 1));
        return new BigDecimal(size.group(1))
                .multiply(BigDecimal.valueOf(unit))
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }
}
