package dev.offload.internal.cli.each;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.each.EachItem;
import dev.offload.internal.runtime.each.EachItem.Field;
import dev.offload.internal.runtime.each.EachItem.Part;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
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

    /** Under the prefix of Offload's own variables, a command would not get it. */
    private static final String VARIABLE = "EACH_VALUE_";

    private final List<Part> parts;
    private final Set<String> placeholders = new LinkedHashSet<>();
    private final boolean isForTable;
    private final int scriptIndex;

    /** With a placeholder of a line anywhere, other text in braces is left alone. With none at all, the line is the last word. The words come first. */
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
        scriptIndex = ShellScript.indexIn(given.stream()
                .filter(part -> part.field() == Field.WORD)
                .map(Part::value)
                .toList());
        Set<String> named = new HashSet<>(placeholders);
        named.remove(ListRow.NUMBER);
        isForTable = !named.isEmpty() && Collections.disjoint(named, LineList.PLACEHOLDERS);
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
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            if (i == scriptIndex) {
                filled.add(new Part(Field.WORD, fillScript(part.value(), row, filled)));
            } else {
                filled.add(
                        part.field() == Field.LAUNCHER
                                ? part
                                : new Part(part.field(), replace(part.value(), found -> valueOf(found, row))));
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
        ShellScript shell = new ShellScript(script);
        return replace(
                script, found -> shell.referenceAt(found.start(), VARIABLE + (names.indexOf(found.group(2)) + 1)));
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
}
