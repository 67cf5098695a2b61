package dev.offload.internal.cli.text;

import java.util.HexFormat;

/** Keeps others' text from steering a terminal. */
public final class Escapes {
    private Escapes() {}

    /** Spells out whatever a terminal would obey: controls, line ends, and marks that turn the text around. */
    public static String printable(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int type = Character.getType(c);
            if (c == '\n' || c == '\t') {
                safe.append(c == '\n' ? "\\n" : "\\t");
            } else if (type == Character.CONTROL
                    || type == Character.FORMAT
                    || type == Character.LINE_SEPARATOR
                    || type == Character.PARAGRAPH_SEPARATOR) {
                safe.append(escape(c));
            } else {
                safe.append(c);
            }
        }
        return safe.toString();
    }

    public static String escape(char c) {
        return "\\u" + HexFormat.of().toHexDigits(c);
    }
}
