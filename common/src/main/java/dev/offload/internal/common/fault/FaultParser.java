package dev.offload.internal.common.fault;

import dev.offload.internal.common.settings.Spelling;
import dev.offload.internal.settings.Durations;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads {@code ACTION [KEYWORD VALUE]...}, as in {@code kill-rank at task-start of Survey.image call 3}. */
final class FaultParser {
    private static final List<String> KEYWORDS =
            List.of("for", "on", "at", "of", "call", "attempt", "spawn", "after", "every", "seed", "times");

    private record Clause(MatchResult keyword, MatchResult value) {}

    private final String text;
    private final List<MatchResult> words;
    private final Map<String, Clause> clauses = new HashMap<>();

    FaultParser(String text) {
        this.text = text.strip().replaceAll("\\s", " ");
        words = Pattern.compile("\\S+").matcher(this.text).results().toList();
    }

    FaultSpec parse() {
        if (words.isEmpty()) {
            throw new IllegalArgumentException("a fault cannot be empty. Write it like: kill-rank at task-start");
        }
        FaultAction action = oneOf(words.get(0), List.of(FaultAction.values()), "a fault");
        for (int i = 1; i < words.size(); i += 2) {
            String keyword = oneOf(words.get(i), KEYWORDS, "a keyword");
            if (i + 1 == words.size()) {
                throw wrong(words.get(i), "'" + keyword + "' needs a value after it");
            }
            if (clauses.put(keyword, new Clause(words.get(i), words.get(i + 1))) != null) {
                throw wrong(words.get(i), "'" + keyword + "' is given twice");
            }
        }
        FaultPoint point = value("at", word -> oneOf(word, List.of(FaultPoint.values()), "a point"));
        checkClauses(action, point);
        return new FaultSpec(
                text,
                action,
                value("for", this::duration),
                value("on", word -> word.group().toLowerCase(Locale.ROOT)),
                point,
                value("of", MatchResult::group),
                number("call", 1, 0),
                number("attempt", 1, 0),
                number("spawn", 1, 0),
                value("after", this::duration),
                value("every", this::duration),
                number("seed", 0, 1),
                number("times", 1, clauses.containsKey("every") ? FaultSpec.UNLIMITED : 1));
    }

    private void checkClauses(FaultAction action, @Nullable FaultPoint point) {
        boolean ofSpawn = action == FaultAction.FAIL_SPAWN;
        allow("for", action.canLast(), action + " has no duration");
        boolean inStore = point != null && point.isInStore();
        allow("at", !inStore || action == FaultAction.KILL_STORE, "a point in a store goes with kill-store");
        if (action == FaultAction.KILL_STORE && !inStore) {
            throw wrong(words.get(0), "say where, with 'at' and store-fetch, store-serve, store-spill or store-write");
        }
        allow("at", !ofSpawn, "fail-spawn has no point");
        allow("after", point == null, "a fault comes at a point or after a delay, not both");
        allow("every", point == null && !clauses.containsKey("after"), "'every' goes with neither 'at' nor 'after'");
        allow("seed", clauses.containsKey("every"), "'seed' goes with 'every'");
        allow("times", !clauses.containsKey("after"), "a fault that comes after a delay comes once");
        allow(
                "spawn",
                ofSpawn || (point != null && point.isInStartUp()),
                "'spawn' goes with fail-spawn, or a point of start-up");
        for (String condition : List.of("of", "call", "attempt")) {
            allow(
                    condition,
                    point != null && !point.isInStartUp() && !inStore,
                    "'" + condition + "' goes with a point of a task");
        }
        if (action == FaultAction.SLOW_RANK) {
            allow("at", point == null || !point.isOnHost(), "slow-rank needs a point on a rank");
            if (!clauses.containsKey("for")) {
                throw wrong(words.get(0), "say for how long, as in: slow-rank for 2s");
            }
        }
        if (!ofSpawn && Stream.of("at", "after", "every").noneMatch(clauses::containsKey)) {
            throw wrong(words.get(0), "say when, with 'at POINT', 'after DURATION' or 'every DURATION'");
        }
    }

    private void allow(String keyword, boolean allowed, String rule) {
        Clause clause = clauses.get(keyword);
        if (clause != null && !allowed) {
            throw wrong(clause.keyword(), rule);
        }
    }

    private <T> @Nullable T value(String keyword, Function<MatchResult, T> reader) {
        Clause clause = clauses.get(keyword);
        return clause == null ? null : reader.apply(clause.value());
    }

    private long number(String keyword, long least, long fallback) {
        Long number = value(keyword, word -> {
            if (!word.group().matches("\\d{1,18}") || Long.parseLong(word.group()) < least) {
                throw wrong(word, "'" + word.group() + "' is not a whole number from " + least);
            }
            return Long.parseLong(word.group());
        });
        return number == null ? fallback : number;
    }

    private Duration duration(MatchResult word) {
        try {
            return Durations.parse(word.group());
        } catch (IllegalArgumentException e) {
            throw wrong(word, String.valueOf(e.getMessage()));
        }
    }

    private <T> T oneOf(MatchResult word, List<T> choices, String kind) {
        List<String> names = choices.stream().map(Object::toString).toList();
        return choices.stream()
                .filter(choice -> choice.toString().equalsIgnoreCase(word.group()))
                .findFirst()
                .orElseThrow(() -> wrong(
                        word,
                        "'" + word.group() + "' is not " + kind + "." + Spelling.hint(word.group(), names)
                                + " Choose from: " + String.join(", ", names)));
    }

    private IllegalArgumentException wrong(MatchResult word, String problem) {
        return new IllegalArgumentException(problem + "\n  " + text + "\n  " + " ".repeat(word.start())
                + "^".repeat(word.group().length()));
    }
}
