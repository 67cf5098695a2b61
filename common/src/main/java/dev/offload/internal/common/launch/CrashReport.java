package dev.offload.internal.common.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;

/**
 * Keeps back what looks like the summary of a JVM's crash, which no flag takes off standard output. Its owner finds out
 * whether the JVM really died. For one thread at a time.
 */
public final class CrashReport {
    private static final String FIRST_LINE = "#\n";
    private static final List<String> STARTS = List.of(
            FIRST_LINE + "# A fatal error has been detected by the Java Runtime Environment",
            FIRST_LINE + "# There is insufficient memory for the Java Runtime Environment");
    private static final int LONGEST = 64 * 1024;

    /** A char for each byte. */
    private String held = "";

    /** Returns what can be passed on now. */
    public byte[] filter(byte[] bytes, int length) {
        String text = held + new String(bytes, 0, length, ISO_8859_1);
        int at = text.indexOf(FIRST_LINE, text.length() - LONGEST);
        while (at >= 0 && !mayStartAt(text, at)) {
            at = text.indexOf(FIRST_LINE, at + 1);
        }
        held = at < 0 ? "" : text.substring(at);
        return text.substring(0, text.length() - held.length()).getBytes(ISO_8859_1);
    }

    /** Whether enough has come to tell. */
    public boolean isRecognized() {
        return STARTS.stream().anyMatch(held::startsWith);
    }

    /** Returns what was kept back, and forgets it. */
    public byte[] release() {
        byte[] bytes = held.getBytes(ISO_8859_1);
        held = "";
        return bytes;
    }

    private static boolean mayStartAt(String text, int at) {
        return STARTS.stream()
                .anyMatch(start -> text.regionMatches(at, start, 0, Math.min(start.length(), text.length() - at)));
    }
}
