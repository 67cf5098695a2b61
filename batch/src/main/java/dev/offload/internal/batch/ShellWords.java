package dev.offload.internal.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a line into words as a shell does: with both kinds of quotes, backslashes and comments, but no expansion. */
final class ShellWords {
    private static final Pattern PIECE = Pattern.compile(
            "(?<space>[\\h\\s]+)|'(?<single>[^']*+)'"
                    + "|\"(?<double>(?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(?<escaped>.)|(?<plain>.)",
            Pattern.DOTALL);
    private static final String FOR_A_SHELL = "$`|&;<>";

    /** What word processors and mail programs make of quotes. The closing single one is also the apostrophe. */
    private static final String CURLY_QUOTES = "“”„‘";

    private final List<String> words = new ArrayList<>();
    private final StringBuilder word = new StringBuilder();
    private boolean inWord;

    /** Takes a line, and returns whether a backslash at its end carries it on into the next. */
    boolean add(String line) {
        Matcher piece = PIECE.matcher(line.stripTrailing());
        while (piece.find()) {
            String plain = piece.group("plain");
            if (piece.group("space") != null) {
                endWord();
            } else if ("\\".equals(plain)) {
                return true;
            } else if ("#".equals(plain) && !inWord) {
                break;
            } else {
                word.append(textOf(piece));
                inWord = true;
            }
        }
        return false;
    }

    List<String> finish() {
        endWord();
        return List.copyOf(words);
    }

    private String textOf(Matcher piece) {
        if (piece.group("double") != null) {
            return piece.group("double").replaceAll("\\\\([\"\\\\$`])", "$1");
        }
        String plain = piece.group("plain");
        if (plain == null) {
            return Objects.requireNonNullElse(piece.group("single"), piece.group("escaped"));
        }
        if (plain.equals("'") || plain.equals("\"")) {
            throw new IllegalArgumentException("the quote " + plain + " is not closed");
        }
        if (CURLY_QUOTES.contains(plain)) {
            throw new IllegalArgumentException("a curly quote quotes nothing. Write a straight one, ' or \"");
        }
        if (plain.equals("~") && !inWord) {
            throw new IllegalArgumentException(
                    "no shell reads this line, so ~ is not your home folder. Write the path out, or put ~ in quotes");
        }
        if (FOR_A_SHELL.contains(plain)) {
            throw new IllegalArgumentException(
                    "no shell reads this line, so " + plain + " would do nothing. If it is text, put it in quotes");
        }
        return plain;
    }

    private void endWord() {
        if (inWord) {
            // Words are shown on terminals, which would obey it.
            if (word.chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))) {
                throw new IllegalArgumentException("it has a control character, as of a terminal's colours. Remove it");
            }
            words.add(word.toString());
            word.setLength(0);
            inWord = false;
        }
    }
}
