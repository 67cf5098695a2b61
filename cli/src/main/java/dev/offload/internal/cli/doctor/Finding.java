package dev.offload.internal.cli.doctor;

import dev.offload.internal.cli.text.Escapes;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The outcome of one check. The text of a failure says how to mend it. */
record Finding(Check check, Verdict verdict, String text) {
    private static final String MARK = "finding";
    private static final Pattern ENCODED =
            Pattern.compile(String.join("\t", MARK, anyOf(Check.values()), anyOf(Verdict.values()), "(.*)"));

    /** A note tells of a limit that does not stop a run. */
    enum Verdict {
        OK,
        NOTE,
        FAILED
    }

    /** Reads a line of a probe's output, which may be anybody's. */
    static Optional<Finding> decode(String line) {
        Matcher fields = ENCODED.matcher(line);
        return fields.matches()
                ? Optional.of(new Finding(
                        Check.valueOf(fields.group(1)),
                        Verdict.valueOf(fields.group(2)),
                        fields.group(3).replace('\t', '\n')))
                : Optional.empty();
    }

    String encode() {
        return String.join("\t", MARK, check.name(), verdict.name(), text.replaceAll("\\R", "\t"));
    }

    boolean isFailure() {
        return verdict == Verdict.FAILED;
    }

    /** The text may quote what ssh or a driver has printed. */
    String format() {
        String word = switch (verdict) {
            case OK -> "ok";
            case NOTE -> "note";
            case FAILED -> "FAILED";
        };
        String head = "  %-7s %-11s ".formatted(word, check.label());
        return head
                + text.replace("\t", "    ")
                        .lines()
                        .map(Escapes::printable)
                        .collect(Collectors.joining("\n" + " ".repeat(head.length())));
    }

    private static String anyOf(Enum<?>[] constants) {
        return Stream.of(constants).map(Enum::name).collect(Collectors.joining("|", "(", ")"));
    }
}
