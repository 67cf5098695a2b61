package dev.offload.internal.cli.each;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The script among a command's words, as in {@code sh -c SCRIPT}, and how to name a variable at a place in it. */
final class ShellScript {
    private static final Pattern SHELL = Pattern.compile("(.*/)?(ba|da|k|z|a)?sh");
    private static final Pattern HERE_DOCUMENT =
            Pattern.compile("(?s)(?<!<)<<-?\\h*(['\"\\\\]?)([A-Za-z_]\\w*)[^\n]*\n(.*?)(?:\n\t*\\2(?=\n|$)|$)");

    private final String text;
    private final List<MatchResult> hereDocuments;

    ShellScript(String text) {
        this.text = text;
        hereDocuments = HERE_DOCUMENT.matcher(text).results().toList();
    }

    /** Which word is a script, or -1. A shell's own options end at the first word that is none. */
    static int indexIn(List<String> words) {
        for (int shell = 0; shell < words.size(); shell++) {
            boolean hasC = false;
            for (int i = shell + 1; SHELL.matcher(words.get(shell)).matches() && i < words.size(); i++) {
                String word = words.get(i);
                if (!word.matches("[-+][-A-Za-z]*")) {
                    if (hasC) {
                        return i;
                    }
                    break;
                }
                hasC |= word.matches("-[A-Za-z]*c[A-Za-z]*");
                i += word.matches("[-+][A-Za-z]*[oO][A-Za-z]*") ? 1 : 0;
            }
        }
        return -1;
    }

    /** What stands for the variable's value there, as one word of text. */
    String referenceAt(int position, String variable) {
        String reference = "${" + variable + "}";
        Optional<MatchResult> document = hereDocumentAt(position);
        if (document.isPresent() && !document.get().group(1).isEmpty()) {
            throw new IllegalArgumentException(
                    "a placeholder cannot stand in a here-document whose end is quoted. Leave the quotes out");
        }
        return switch (document.isPresent() ? '"' : quoteAt(position)) {
            case '"' -> reference;
            case '\'' -> "'\"" + reference + "\"'";
            default -> '"' + reference + '"';
        };
    }

    private Optional<MatchResult> hereDocumentAt(int position) {
        return hereDocuments.stream()
                .filter(body -> position >= body.start(3) && position < body.end(3))
                .findFirst();
    }

    /** The quote that is open there, or a parenthesis or space for none. Inside {@code $(…)} quoting begins anew. */
    private char quoteAt(int position) {
        Deque<Character> open = new ArrayDeque<>(List.of(' '));
        for (int i = 0; i < position; i++) {
            char c = hereDocumentAt(i).isPresent() ? 'x' : text.charAt(i);
            char current = open.element();
            boolean isQuoted = current == '\'' || current == '"';
            if (current != ' ' && c == (current == '(' ? ')' : current)) {
                open.pop();
            } else if (c == '\\' && current != '\'') {
                i++;
            } else if (c == '#' && !isQuoted && (i == 0 || Character.isWhitespace(text.charAt(i - 1)))) {
                i = (text + "\n").indexOf('\n', i);
            } else if (isQuoted
                    ? current == '"' && (c == '`' || (c == '(' && text.startsWith("$", i - 1)))
                    : "\"'`(".indexOf(c) >= 0) {
                open.push(c);
            }
        }
        return open.element();
    }
}
