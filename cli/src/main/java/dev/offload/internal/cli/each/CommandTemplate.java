package dev.offload.internal.cli.each;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.each.EachItem;
import dev.offload.internal.runtime.each.EachItem.Field;
import dev.offload.internal.runtime.each.EachItem.Part;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command of {@code offload each}, and the values of its flags, with placeholders in them. */
final class CommandTemplate {
    /** Not a shell's own ${name}, and not {{name}}, which stands for {name} itself. */
    private static final Pattern PLACEHOLDER =
            Pattern.compile("\\{(\\{[^{}]*})}|(?<!\\$)\\{(|\\.|/|/\\.|#|[\\p{L}_][^{}$;,\"'`=*]*+)}");

    private static final Pattern SHELL = Pattern.compile("(.*/)?(ba|da|k|z|a)?sh");

    /** Under the prefix of Offload's own variables, a command would not get it. */
    private static final String VARIABLE = "EACH_VALUE_";

    private final List<Part> parts;
    private final Set<String> placeholders = new LinkedHashSet<>();
    private final boolean isForTable;

    /** With a placeholder of a line anywhere, other text in braces is left alone. With none at all, the line is the last word. */
    CommandTemplate(List<Part> given) {
        parts = new ArrayList<>(given);
        for (Part part : parts) {
            if (part.field() != Field.LAUNCHER) {
                PLACEHOLDER
                        .matcher(part.value())
                        .results()
                        .map(found -> found.group(2))
                        .filter(Objects::nonNull)
                        .forEach(placeholders::add);
            }
        }
        if (placeholders.isEmpty()) {
            parts.add(new Part(Field.WORD, "{}"));
            placeholders.add("");
        }
        isForTable = Collections.disjoint(placeholders, LineList.PLACEHOLDERS);
        placeholders.removeIf(name -> !isForTable && !LineList.PLACEHOLDERS.contains(name));
    }

    boolean isForTable() {
        return isForTable;
    }

    Set<String> placeholders() {
        return placeholders;
    }

    EachItem fill(ListRow row) {
        List<Part> filled = new ArrayList<>(parts.size());
        boolean inShell = false;
        boolean scriptFollows = false;
        for (Part part : parts) {
            boolean isWord = part.field() == Field.WORD;
            if (isWord && scriptFollows && !part.value().startsWith("-")) {
                filled.add(new Part(Field.WORD, fillScript(part.value(), row, filled)));
                inShell = false;
                scriptFollows = false;
            } else {
                filled.add(
                        part.field() == Field.LAUNCHER
                                ? part
                                : new Part(part.field(), replace(part.value(), found -> valueOf(found, row))));
                scriptFollows |= isWord && inShell && part.value().matches("-[a-z]*c[a-z]*");
                inShell |= isWord && SHELL.matcher(part.value()).matches();
            }
        }
        return new EachItem(row.line(), row.text(), filled);
    }

    /** A shell would read a value as code, so it gets a variable in its place, quoted to fit what is around it. */
    private String fillScript(String script, ListRow row, List<Part> variables) {
        List<String> names = List.copyOf(placeholders);
        names.forEach(name -> variables.add(new Part(
                Field.VARIABLE,
                VARIABLE + (names.indexOf(name) + 1) + "=" + row.values().get(name))));
        return replace(script, found -> {
            String variable = "${" + VARIABLE + (names.indexOf(found.group(2)) + 1) + "}";
            return switch (quoteAt(script, found.start())) {
                case '"' -> variable;
                case '\'' -> "'\"" + variable + "\"'";
                default -> '"' + variable + '"';
            };
        });
    }

    private String replace(String text, Function<MatchResult, String> value) {
        return text.indexOf('{') < 0
                ? text
                : PLACEHOLDER
                        .matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group(1) != null
                                        ? found.group(1)
                                        : placeholders.contains(found.group(2)) ? value.apply(found) : found.group()));
    }

    private static String valueOf(MatchResult placeholder, ListRow row) {
        return requireNonNull(row.values().get(placeholder.group(2)));
    }

    /** The quote that is open there, or a parenthesis or space for none. Inside {@code $(…)} quoting begins anew. */
    private static char quoteAt(String script, int position) {
        Deque<Character> open = new ArrayDeque<>(List.of(' '));
        for (int i = 0; i < position; i++) {
            char c = script.charAt(i);
            char current = open.element();
            if (current == '\'' ? c == '\'' : c == (current == '(' ? ')' : current) && current != ' ') {
                open.pop();
            } else if (current != '\'' && c == '\\') {
                i++;
            } else if (current != '\''
                    && (c == '"'
                            || c == '`'
                            || (current != '"' && c == '\'')
                            || (c == '(' && (current != '"' || script.startsWith("$", i - 1))))) {
                open.push(c);
            }
        }
        return open.element();
    }
}
