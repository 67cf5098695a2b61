package dev.offload.internal.settings;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A list in one string, for a property or a variable: words apart by spaces, in single quotes as in a shell. */
public final class Words {
    private static final Pattern WORD = Pattern.compile("(?:'[^']*+'|\\\\'|\\S)++");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\\\\(')");
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

    private Words() {}

    public static List<String> split(String words) {
        return WORD.matcher(words)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
    }

    public static String join(List<String> words) {
        return words.stream().map(Words::quote).collect(Collectors.joining(" "));
    }

    public static String append(@Nullable String words, String word) {
        return words == null ? quote(word) : words + " " + quote(word);
    }

    /** Quotes a word so that {@link #split}, and a POSIX shell, read it back unchanged. */
    public static String quote(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
